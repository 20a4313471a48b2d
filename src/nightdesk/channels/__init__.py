"""Chat from a phone. The core stores, answers and delivers; a channel only meets `protocol.py`."""

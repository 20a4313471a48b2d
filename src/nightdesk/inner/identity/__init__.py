"""What the assistant has become: dispositions, how-tos, its slot, its promises and errors."""

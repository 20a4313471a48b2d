"""Background work on memory: the gardener (log lines into facts), consolidation, archiving and dreams."""

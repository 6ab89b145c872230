"""What the panes promise, worked out from the samples alone."""


def observed(samples, start, end):
    """The increments that end in (start, end]. A reset counts from 0, and a first sample
    or one after more than five minutes counts nothing."""
    return sum(value - before if value >= before else value
               for (then, before), (when, value) in zip(samples, samples[1:])
               if start < when <= end and when - then <= 300)


def window_end(when, length):
    """Where a window that is read from panes at `when` ends. All are in seconds."""
    width = 900 if length >= 2 * 86400 else 300 if length >= 6 * 3600 else 60
    wait = 120 if width == 60 else 180
    return (when - 15) // width * width - wait

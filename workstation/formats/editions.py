"""Numbers the ways in which a file's bytes have become images.

A case keeps outlines and minutiae in the pixels of (bytes, index), so it also keeps the edition that it read them by.
A change that gives other pixels or indices for a file that could already be read needs a new edition.
"""

# Release 0.1.0: a raw file's preview stands for it, nothing is resampled, an animation is its first frame, floating-
# point tones span their extremes, WSQ and JPEG may end early, and fewer kinds of record count as images.
FIRST_EDITION = 1
EDITION = 2

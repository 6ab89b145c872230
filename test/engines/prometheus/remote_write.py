"""Encodes samples for remote write, which alone carries stale markers and native histograms."""

import functools
import struct
from dataclasses import dataclass

STALE = "stale"


@dataclass
class Histogram:
    """Counts in the buckets (1, 2], (2, 4] and so on."""

    counts: list[int]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, payload):
    return varint(number << 3 | 2) + varint(len(payload)) + payload


@functools.lru_cache(maxsize=1 << 19)
def around_value(stamp):
    """What stands before and after the eight bytes of a float sample."""
    tail = b"\x10" + varint(stamp)
    return b"\x12" + varint(9 + len(tail)) + b"\x09", tail


def sample(stamp, value):
    if isinstance(value, Histogram):
        deltas = [count - last for last, count in zip([0, *value.counts], value.counts)]
        total = sum(count * 1.5 * 2**index for index, count in enumerate(value.counts))
        return field(4, b"".join([
            b"\x08", varint(sum(value.counts)), b"\x19", struct.pack("<d", total), b"\x30\x00",
            field(11, b"\x08\x02\x10" + varint(len(deltas))),
            field(12, b"".join(varint(delta << 1 ^ delta >> 63) for delta in deltas)),
            b"\x78", varint(stamp)]))
    head, tail = around_value(stamp)
    bits = struct.pack("<Q", 0x7FF0000000000002) if value == STALE else struct.pack("<d", value)
    return head + bits + tail


def encode(series):
    """Takes (labels, [(milliseconds, value)...]) pairs. Gives protobuf in one literal of Snappy."""
    request = b"".join(field(1, b"".join([
        *(field(1, field(1, name.encode()) + field(2, text.encode()))
          for name, text in sorted(labels.items())),
        *(sample(stamp, value) for stamp, value in samples)])) for labels, samples in series)
    return varint(len(request)) + b"\xfc" + struct.pack("<I", len(request) - 1) + request

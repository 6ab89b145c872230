"""Encodes samples for remote write, which alone carries stale markers and native histograms."""

import functools
import struct
from collections.abc import Sequence
from dataclasses import dataclass

STALE = "stale"


@dataclass
class Histogram:
    """By default, counts in the buckets (1, 2], (2, 4] and so on."""

    counts: list[int]
    schema: int = 0
    offset: int = 1
    total: float | None = None
    zero: int = 0
    threshold: float = 0
    negative: Sequence[int] = ()
    # Of custom buckets, whose schema is -53.
    bounds: Sequence[float] = ()

    @property
    def count(self):
        return sum(self.counts) + self.zero + sum(self.negative)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, payload):
    return varint(number << 3 | 2) + varint(len(payload)) + payload


@functools.lru_cache(maxsize=1 << 19)
def around_value(stamp):
    """What stands before and after the eight bytes of a float sample."""
    tail = b"\x10" + varint(stamp)
    return b"\x12" + varint(9 + len(tail)) + b"\x09", tail


def signed(number):
    return varint(number << 1 ^ number >> 63)


def buckets(number, offset, counts):
    """One span as the field `number`, and its counts as the next."""
    if not counts:
        return b""
    return (field(number, b"\x08" + signed(offset) + b"\x10" + varint(len(counts)))
            + field(number + 1, b"".join(signed(b - a) for a, b in zip([0, *counts], counts))))


def sample(stamp, value):
    if isinstance(value, Histogram):
        total = value.total if value.total is not None else sum(
            count * 1.5 * 2**index for index, count in enumerate(value.counts))
        return field(4, b"".join([
            b"\x08", varint(value.count), b"\x19", struct.pack("<d", total),
            b"\x20", signed(value.schema), b"\x29", struct.pack("<d", value.threshold),
            b"\x30", varint(value.zero), buckets(8, value.offset, value.negative),
            buckets(11, value.offset, value.counts), b"\x78", varint(stamp),
            *(b"\x81\x01" + struct.pack("<d", bound) for bound in value.bounds)]))
    head, tail = around_value(stamp)
    bits = struct.pack("<Q", 0x7FF0000000000002) if value == STALE else struct.pack("<d", value)
    return head + bits + tail


def pack(series):
    """Takes pairs of labels and encoded samples. Gives protobuf in one literal of Snappy."""
    request = b"".join(field(1, b"".join([
        *(field(1, field(1, name.encode()) + field(2, text.encode()))
          for name, text in sorted(labels.items())), samples])) for labels, samples in series)
    return varint(len(request)) + b"\xfc" + struct.pack("<I", len(request) - 1) + request


def encode(series):
    """Takes (labels, [(milliseconds, value)...]) pairs."""
    return pack((labels, b"".join(sample(*one) for one in samples)) for labels, samples in series)

"""int96.py NANOSECONDS...: writes Parquet whose column `ts` has these times of 2024-01-01."""

import struct
import sys

JULIAN_DAY = 2460311
times = [int(word) for word in sys.argv[1:]]
values = b"".join(struct.pack("<qi", time, JULIAN_DAY) for time in times)


def thrift(text, **numbers):
    """Thrift's compact form, in which a number below 64 is the one byte of its double."""
    return bytes.fromhex(text.format(**{name: f"{2 * n:02x}" for name, n in numbers.items()}))


page = thrift("1500 15{size} 15{size} 2c 15{rows} 1500 1506 1506 00 00",
              size=len(values), rows=len(times)) + values
schema = "192c 480172 1502 00  1506 2500 18027473 00"
column = "2608 1c 1506 191500 1918027473 1500 16{rows} 16{size} 16{size} 2608 00 00"
footer = thrift(f"1502 {schema} 16{{rows}} 191c 191c {column} 16{{size}} 16{{rows}} 00 00",
                size=len(page), rows=len(times))
sys.stdout.buffer.write(b"PAR1" + page + footer + struct.pack("<i", len(footer)) + b"PAR1")

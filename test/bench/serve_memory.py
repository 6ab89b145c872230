"""The server's memory against a mock upstream: with many series, and over a week of churn."""

import sys
from pathlib import Path

import measure


def megabytes_in(row, column):
    return float(row.split("|")[column].split()[0])


def main(asap):
    scale = Path(asap).with_name("asap-serve-scale")
    large = measure.output_of(scale, "large")
    print(f"100,000 series with six hours of history, and `--memory 1GB`:\n\n{large}")
    peak = megabytes_in(large.splitlines()[-1], -2)
    print(f"Peak resident memory, {measure.at_most(peak, 1000, ' MB')}.\n")

    churn = measure.output_of(scale, "churn")
    print(f"2,000 series, each replaced every six hours:\n\n{churn}")
    days = [megabytes_in(row, -3) for row in churn.splitlines()[2:]]
    growth = 100 * (days[-1] / days[1] - 1)
    print(f"Resident memory changes by {growth:.1f}% from the second day to the last, "
          f"{measure.at_most(growth, 5, '%')}.")


if __name__ == "__main__":
    main(sys.argv[1])

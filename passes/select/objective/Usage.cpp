#include "passes/select/objective/Usage.h"

namespace asap {

constexpr double Usage::*resources[] = {
    &Usage::queryCores,    &Usage::ingestCores, &Usage::rawBytes,
    &Usage::stateBytes,    &Usage::diskBytes,   &Usage::scannedBytes,
    &Usage::peakWorkBytes, &Usage::sampleReads};

Usage &Usage::operator+=(const Usage &other) {
  for (auto resource : resources)
    this->*resource += other.*resource;
  return *this;
}

Usage Usage::operator-(const Usage &other) const {
  Usage difference = *this;
  for (auto resource : resources)
    difference.*resource -= other.*resource;
  return difference;
}

double price(const Usage &usage, const pre::Deployment &deployment) {
  return usage.sampleReads + usage.queryCores * deployment.cpuSecond +
         usage.ingestCores * deployment.ingestCpuSecond +
         1e-9 *
             ((usage.rawBytes + usage.stateBytes) * deployment.memoryGbSecond +
              usage.diskBytes * deployment.diskGbSecond +
              usage.scannedBytes * deployment.scannedGb);
}

} // namespace asap

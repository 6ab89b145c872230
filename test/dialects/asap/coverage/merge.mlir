// Which states may merge, and what the result covers.
// RUN: sed '/^\/\/ -----/r %S/../Inputs/prelude.mlir' %s \
// RUN:   | asap-opt --split-input-file --verify-diagnostics --print-coverage | FileCheck %s

// -----
// Windows that touch join, and merges nest.
%aRows = pre.time_range %m range 1m : !samples
%a = asap.summary_agg %aRows per_entity kll<k = 200>(value) : !range
%bShift = pre.time_shift %m offset 1m : !samples
%bRows = pre.time_range %bShift range 1m : !samples
%b = asap.summary_agg %bRows per_entity kll<k = 200>(value) : !range
%cShift = pre.time_shift %m offset 2m : !samples
%cRows = pre.time_range %cShift range 1m : !samples
%c = asap.summary_agg %cRows per_entity kll<k = 200>(value) : !range
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: time (-2m, 0]{{$}}
%merged = asap.summary_merge %a, %b : !kll, !kll
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: time (-3m, 0]{{$}}
%all = asap.summary_merge %merged, %c : !kll, !kll
// A gap stays.
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: time (-1m, 0]; or time (-3m, -2m]{{$}}
%gap = asap.summary_merge %a, %c : !kll, !kll

// -----
%aRows = pre.time_range %m range 1m : !samples
%a = asap.summary_agg %aRows per_entity kll<k = 200>(value) : !range
%cShift = pre.time_shift %m offset 30s : !samples
%cRows = pre.time_range %cShift range 1m : !samples
%c = asap.summary_agg %cRows per_entity kll<k = 200>(value) : !range
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row at -45s is in input 0, time (-1m, 0], and input 1, time (-90s, -30s]}}
%merged = asap.summary_merge %a, %c : !kll, !kll

// -----
%aRows = pre.time_range %m range 1m : !samples
%a = asap.summary_agg %aRows per_entity kll<k = 200>(value) : !range
// expected-error @below {{whose rows overlap}}
// expected-note @below {{a row at -30s is in input 0}}
%merged = asap.summary_merge %a, %a : !kll, !kll

// -----
%aRows = pre.time_range %m range 1m : !samples
%a = asap.summary_agg %aRows per_entity kll<k = 200>(value) : !range
%n = pre.scan @n
%dRows = pre.time_range %n range 1m : !samples
%d = asap.summary_agg %dRows per_entity kll<k = 200>(value) : !range
// expected-error @below {{cannot merge states of different computations}}
// expected-note @below {{input 0 is value per_entity of @m, and input 1 is value per_entity of @n}}
%merged = asap.summary_merge %a, %d : !kll, !kll

// -----
%aRows = pre.time_range %m range 1m : !samples
%a = asap.summary_agg %aRows per_entity kll<k = 200>(value) : !range
%bShift = pre.time_shift %m offset 1m : !samples
%bRows = pre.time_range %bShift range 1m : !samples
%b = asap.summary_agg %bRows per_entity kll<k = 400>(value) : !range
// expected-error @below {{needs one family and size, found kll<k = 200> and kll<k = 400>}}
%merged = asap.summary_merge %a, %b : !kll, !pre.schema<state (timestamp: timestamp, value: !asap.state<kll<k = 400>>) time timestamp open>

// -----
// A maximum and a distinct count do not mind seeing a row twice.
%aRows = pre.time_range %m range 1m : !samples
%a = asap.summary_agg %aRows per_entity exact.max(value) : !range
%cShift = pre.time_shift %m offset 30s : !samples
%cRows = pre.time_range %cShift range 1m : !samples
%c = asap.summary_agg %cRows per_entity exact.max(value) : !range
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: time (-90s, 0]{{$}}
%merged = asap.summary_merge %a, %c : !max, !max
!hll = !pre.schema<state (timestamp: timestamp, value: !asap.state<hll<precision = 12>>) time timestamp open>
%xRows = pre.time_range %m range 1m : !samples
%x = asap.summary_agg %xRows per_entity hll<precision = 12>() item [value] : !range
%yShift = pre.time_shift %m offset 30s : !samples
%yRows = pre.time_range %yShift range 1m : !samples
%y = asap.summary_agg %yRows per_entity hll<precision = 12>() item [value] : !range
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: time (-90s, 0]{{$}}
%distinct = asap.summary_merge %x, %y : !hll, !hll

// -----
%s = asap.summary_agg %t by [job] cms<width = 272, depth = 5>() item [region] : !t
// expected-error @below {{cannot merge cms states whose rows overlap}}
// expected-note @below {{a row is in input 0, every row, and input 1, every row}}
%merged = asap.summary_merge %s, %s : !jobCms, !jobCms

// -----
// Counter state needs one unbroken window.
%aRows = pre.time_range %m range 1m : !samples
%a = asap.summary_agg %aRows per_entity exact.counter(value) : !range
%bShift = pre.time_shift %m offset 2m : !samples
%bRows = pre.time_range %bShift range 1m : !samples
%b = asap.summary_agg %bRows per_entity exact.counter(value) : !range
// expected-error @below {{do not make one unbroken window}}
%merged = asap.summary_merge %a, %b : !counter, !counter

// -----
// It cannot be split by value either, since the samples would interleave.
%aRows = pre.time_range %m range 1m : !samples
%a = asap.summary_agg %aRows per_entity exact.counter(value) where value < 5 : !range
%bRows = pre.time_range %m range 1m : !samples
%b = asap.summary_agg %bRows per_entity exact.counter(value) where value >= 5 : !range
// expected-error @below {{different computations}}
// expected-note @below {{where value < 5}}
%merged = asap.summary_merge %a, %b : !counter, !counter

// -----
// Panes cover what the one build over their window would.
%p = asap.panes %m width 1m kll<k = 200>(value) : !samples
// CHECK: = asap.window_merge{{$}}
// CHECK: definition: kll<k = 200> over value per_entity of @m{{$}}
// CHECK-NEXT: selection: time (-3m, -1m]{{$}}
%w = asap.window_merge %m [%p] range 2m offset 1m : !samples, !minutes
%aRows = pre.time_range %m range 1m : !samples
%a = asap.summary_agg %aRows per_entity kll<k = 200>(value) : !range
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: time (-3m, 0]{{$}}
%merged = asap.summary_merge %w, %a : !kll, !kll

// -----
// Value sets join.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where region = "us" : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where region = "eu" : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: region in ("eu", "us"){{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where region = "us" : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where region = "us" : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with region = "us" is in input 0}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// The same rows, but another column.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where region = "eu" : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(size) where region = "eu" : !t
// expected-error @below {{different computations}}
// expected-note @below {{input 0 is latency by [job] of @t, and input 1 is size by [job] of @t}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where region = "us" and latency * 2 > 10 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where region = "eu" : !t
// expected-error @below {{different computations}}
// expected-note @below {{of @t where latency * 2 > 10, and input 1}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// Ranges that touch join.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency >= 10 and latency < 100 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency >= 100 and latency < 200 : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: latency < 200 and latency >= 10{{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// Two halves leave out NULL, if there can be one.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where size < 100 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where size >= 100 : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: not is_null(size){{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency < 100 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency >= 100 : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: every row{{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// Boxes that differ in two columns stay apart.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where job = "a" and region = "us" : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where job = "b" and region = "eu" : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: job = "a" and region = "us"; or job = "b" and region = "eu"{{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// NULL passes neither a test nor its opposite.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where region <> "us" : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where is_null(region) : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: region <> "us"; or is_null(region){{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where is_null(region) : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where is_null(region) or region = "us" : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with region = null is}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// In SQL, NaN is the greatest float.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency > 100 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency = nan : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with latency = nan is}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// In PromQL it is neither less nor greater.
%a = asap.summary_agg %now by [] kll<k = 200>(value) where value < 5 : !instant
%b = asap.summary_agg %now by [] kll<k = 200>(value) where value >= 5 : !instant
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: value >= -inf{{$}}
%merged = asap.summary_merge %a, %b : !allKll, !allKll

// -----
%a = asap.summary_agg %now by [] kll<k = 200>(value) where not value < 5 : !instant
%b = asap.summary_agg %now by [] kll<k = 200>(value) where not value >= 5 : !instant
// expected-error @below {{whose rows overlap}}
// expected-note @below {{a row with value = nan is}}
%merged = asap.summary_merge %a, %b : !allKll, !allKll

// -----
// A missing label is the empty string.
%a = asap.summary_agg %now by [] kll<k = 200>(value) where job <> "api" : !instant
%b = asap.summary_agg %now by [] kll<k = 200>(value) where job = "" : !instant
// expected-error @below {{whose rows overlap}}
// expected-note @below {{a row with job = "" is}}
%merged = asap.summary_merge %a, %b : !allKll, !allKll

// -----
// An integer and a float can be equal.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where bytes = 1 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where bytes = 1.0 : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with bytes = 1 is}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where bytes = 9007199254740993 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where bytes = 9007199254740992.0 : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with bytes = 9007199254740993 is}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where bytes = 9007199254740993 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where bytes = 9007199254740992 : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: bytes in (9007199254740992, 9007199254740993){{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency = 9007199254740993 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency = 9007199254740992 : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with latency = 9007199254740992.0 is}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// No integer lies between 1 and 2.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where bytes > 1 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where bytes < 2 : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: every row{{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where price > 1 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where price < 2 : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with price = cast("1.01" as decimal<12, 2>) is}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency > 1 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency < 2 : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with latency = 1.5 is}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// Absolute time is a range of the time column.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where ts >= cast("2024-01-01" as date) and ts < cast("2024-01-02" as date) : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where ts >= cast("2024-01-02 00:00:00" as timestamp) and ts < cast("2024-01-03 00:00:00" as timestamp) : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: ts < cast("2024-01-03 00:00:00" as timestamp) and ts >= cast("2024-01-01" as date){{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// A date is its midnight.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where day <= cast("2024-01-01 12:00:00" as timestamp) : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where day >= cast("2024-01-01" as date) : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with day = cast("2024-01-01" as date) is}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// Absolute and relative time are never compared.
%w = pre.time_range %t range 1m : !t
%a = asap.summary_agg %w by [job] kll<k = 200>(latency) : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where ts < cast("1999-01-01" as date) : !t
// expected-error @below {{whose rows overlap}}
// expected-note @below {{may be in input 0, time (-1m, 0]}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// Closed ends meet at one instant.
%v = pre.time_range %t range 1m ends closed : !t
%w = pre.time_range %t range 1m offset 1m : !t
%a = asap.summary_agg %v by [job] kll<k = 200>(latency) : !t
%b = asap.summary_agg %w by [job] kll<k = 200>(latency) : !t
// expected-error @below {{whose rows overlap}}
// expected-note @below {{a row at -1m is in input 0, time [-1m, 0], and input 1, time (-2m, -1m]}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// Hash partitions.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 2 = 0 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 2 = 1 : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: every row{{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 2 = 0 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 4 = 1 : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: hash(job) mod 2 = 0; or hash(job) mod 4 = 1{{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 2 = 0 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 4 = 2 : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with hash(job) mod 2 = 0 and hash(job) mod 4 = 2 is}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// Large moduli are decided too. These have no common factor, and the next have 2^31.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 99999999999 = 0 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 9218868437227405312 = 1 : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{a row with hash(job) mod 99999999999 = 0 and hash(job) mod 9218868437227405312 = 1 is}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 6442450944 = 0 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 10737418240 = 1 : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: hash(job) mod 6442450944 = 0; or hash(job) mod 10737418240 = 1{{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// Which partition a value falls in is unknown.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where hash(job) mod 2 = 0 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where job = "api" : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{may be in input 0}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// So is whether the row passes the rest of the definition.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency * 2 > 10 : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where latency * 2 > 10 and latency < 1 : !t
// expected-error @below {{cannot merge kll states whose rows overlap}}
// expected-note @below {{may be in input 0}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// A rollup is the build with fewer keys, so the two can merge.
%fine = asap.summary_agg %t by [region, job] kll<k = 200>(latency) where region = "us" : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK: definition: kll<k = 200> over latency by [job] of @t{{$}}
// CHECK-NEXT: selection: region = "us"{{$}}
%a = asap.summary_merge %fine by [job] : !fineKll
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where region = "eu" : !t
// CHECK: = asap.summary_merge{{$}}
// CHECK-NEXT: definition:
// CHECK-NEXT: selection: region in ("eu", "us"){{$}}
%merged = asap.summary_merge %a, %b : !jobKll, !jobKll

// -----
// Over series.
%aRows = pre.time_range %m range 1m : !samples
%a = asap.summary_agg %aRows per_entity kll<k = 200>(value) : !range
// CHECK: = asap.summary_merge{{$}}
// CHECK: definition: kll<k = 200> over value without [pod] of @m{{$}}
// CHECK-NEXT: selection: time (-1m, 0]{{$}}
%pods = asap.summary_merge %a without [pod] : !kll
// CHECK: = asap.summary_merge{{$}}
// CHECK: definition: kll<k = 200> over value without [pod, zone] of @m{{$}}
// CHECK-NEXT: selection: time (-1m, 0]{{$}}
%zones = asap.summary_merge %pods without [zone] : !kll

// -----
// What an extension leaves in a state is unknown.
%a = asap.summary_agg %t by [job] kll<k = 200>(latency) where region = "us" : !t
%b = asap.summary_agg %t by [job] kll<k = 200>(latency) where region = "eu" : !t
%x = asap.extension %a "decay" : !jobKll
// expected-error @below {{different computations}}
// expected-note @below {{of the asap.extension}}
%merged = asap.summary_merge %x, %b : !jobKll, !jobKll

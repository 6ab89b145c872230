// With the prelude, one of each operator and each type.
!nested = !pre.schema<relation (l: list<text?>, s: struct<id: i128, x: f32?>, m: map<text, i1?>, i: interval, z: null?)>
!ids = !pre.schema<relation (o.id: i64, name: text?)>
!countPanes = !pre.schema<state (timestamp: timestamp, value: !asap.panes<exact.count, 1m, right_closed>) time timestamp open>
!days = !pre.schema<state (job: text, state: !asap.panes<kll<k = 200>, 1d, left_closed>) key [job]>
pre.deployment arrival mixed families ["kll"] lookback 2m cpu_second 2.0
pre.source @nested table !nested rows 10 distinct [i = 2]
%nested = pre.scan @nested table !nested

%shifted = pre.time_shift %m offset 1h anchor end : !samples
%steps = pre.subquery %now range 1h step 1m : !instant
%scaled = pre.project %now [value = -value * scalar(0) + inf] reads(%now : !instant) : !instant
%ratio = pre.binary_op div %now, %scaled matching by [job] many group_left copy [zone] guard checked_finite : !instant, !instant
%flag = pre.binary_op gt bool %now, %now matching without [] : !instant, !instant
%both = pre.concat %now, %scaled : !instant, !instant
%number = pre.scalar (time())
%one = pre.vector_from_scalar (1.0)
%host = pre.relabel %now host = regex_replace(instance, "(.*):.*", "$1", host) : !instant
%gone = pre.absent %now labels {job = "api"} : !instant
%info = pre.info %now from %now [__name__ = "target_info"] : !instant, !instant
%some = pre.series_sample %now by [job] limitk(3.0) : !instant

%ids = pre.values [o.id, name] [[1, "a"], [2, null]]
%hour = pre.time_range %t range 1h offset 1d ends left_closed : !t
%joined = pre.join mark %t, %ids on bytes = o.id as found : !t, !ids
%picked = pre.filter %t where exists(0) and (not job matches "a.*" or try_cast(job as i64) in (1, 2)) reads(%ids : !ids) : !t
%totals = pre.aggregate %t by [job] [sum(bytes) distinct where true as total] : !t
%except = pre.set_op except all %ids, %ids : !ids, !ids
%unique = pre.dedup %t on [job] : !t
%sorted = pre.sort %t [latency desc nulls_first] partition [job] : !t
%first = pre.limit %sorted count 10 skip 2 : !t
%recent = pre.window %t sum(bytes) as recent partition [job] order [ts] frame rows from (-2) to (0) : !t

%fine = asap.summary_agg %t by [job, region] kll<k = 200>(latency) : !t
%coarse = asap.summary_merge %fine by [job] : !fineKll
%api = asap.summary_slice %coarse where job = "api" : !jobKll
%perSecond = asap.counter_window %m rate(value) range 30d offset 0s : !samples
%asked = asap.upstream %perSecond : !instant
%march = pre.scan @t table !t where ts >= cast("2024-03-01" as timestamp) and ts < cast("2024-04-01" as timestamp)
%days = asap.panes %march width 1d by [job] kll<k = 200>(latency) : !t
%month = asap.range_merge %march [%days] : !t, !days
%p99 = asap.summary_estimate %coarse quantile(0.99) as p99 : !jobKll
%hits = asap.summary_agg %t by [job] cms<width = 272, depth = 5>(bytes) item [region] non_negative where size > 0 : !t
%us = asap.summary_estimate %hits frequency of ("us") : !jobCms
%less = asap.summary_delete %hits key region = "test" : !jobCms
%pairs = asap.summary_join %hits, %less on region into cms<width = 272, depth = 5> : !jobCms, !jobCms
%faded = asap.extension %hits "decay" needs ["subtract"] : !jobCms
%all = asap.maintain_population %t by [job] (latency) max_k 10 quantiles : !t
%top = asap.evaluate_population %all topk(3) : !population
%two = pre.time_range %m range 2m : !samples
%long = asap.summary_agg %two per_entity exact.count(value) : !range
%short = asap.summary_agg %minute per_entity exact.count(value) : !range
%older = asap.summary_subtract %long, %short : !count, !count
%whole = asap.summary_merge %older, %short : !count, !count
%count = asap.finalize %whole count : !count
%minutes = asap.panes %m width 1m kll<k = 200>(value) : !samples
%fives = asap.coarsen %minutes width 5m : !minutes
%stored = asap.materialize %fives ingestion retention 1h : !fives
%window = asap.window_merge %m [%stored] range 1h offset 0s : !samples, !fives
%sliding = asap.panes %m width 1m length 5m kll<k = 200>(value) : !samples
%history = asap.exponential_histogram %minutes per_size 4 : !minutes
%kept = asap.materialize %history query kept disk retention 1d : !minutes
%counts = asap.panes %m width 1m exact.count(value) : !samples
%running = asap.running_totals %counts : !countPanes
%median = asap.summary_estimate %window quantile(0.5) : !kll
%guessed = pre.binary_op sub %median, %median matching without [] : !instant, !instant

pre.query @median %median every 1m accuracy rank<0.02, 0.01> : !instant
pre.query @broken text promql "rate(m)" rejected "it needs a range"

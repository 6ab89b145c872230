!l = !pre.schema<relation (a: i64?, k: text)>
!r = !pre.schema<relation (b: i64?)>
!both = !pre.schema<relation (a: i64?, k: text?, b: i64?)>
!renamed = !pre.schema<relation (v: i64?, g: text)>
pre.source @l table !l
pre.source @r table !r
%l = pre.scan @l table !l
%r = pre.scan @r table !r

%pairs = pre.join right %l, %r on a = b : !l, !r
%large = pre.filter %pairs where b > 1 : !both
pre.query @FilterIntoRightSide_fires %large : !both
// The left side is padded.
%again = pre.join right %l, %r on a = b : !l, !r
%unmatched = pre.filter %again where is_null(a) : !both
pre.query @FilterIntoRightSide_not %unmatched : !both

%same = pre.project %r [b = b] : !r
pre.query @DropIdentityProject_fires %same : !r
// The order of the columns changes.
%swapped = pre.project %l [k = k, a = a] : !l
pre.query @DropIdentityProject_not %swapped : !pre.schema<relation (k: text, a: i64?)>

%named = pre.project %l [v = a, g = k] : !l
%top = pre.aggregate %named by [g] [topk(v, 1)] : !renamed
pre.query @TopKThroughProject_fires %top : !renamed
// It ranks by a computed column.
%negated = pre.project %l [v = -a, g = k] : !l
%bottom = pre.aggregate %negated by [g] [topk(v, 1)] : !renamed
pre.query @TopKThroughProject_not %bottom : !renamed

%sorted = pre.sort %l [a desc] : !l
%ranked = pre.project %sorted [v = a, g = k] : !l
%some = pre.limit %ranked count 2 skip 1 : !renamed
pre.query @LimitThroughProject_fires %some : !renamed
// The partition is a column of the projection.
%each = pre.limit %ranked count 1 partition [g] : !renamed
pre.query @LimitThroughProject_not %each : !renamed

%doubled = pre.scan @l table !l where a * 2 > 2 and k = "x"
pre.query @FailingTermsOutOfScan_fires %doubled : !l
// No value makes a remainder fail.
%odd = pre.scan @l table !l where a mod 2 = 1
pre.query @FailingTermsOutOfScan_not %odd : !l

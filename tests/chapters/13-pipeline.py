# %% peek
assert len(_.stdout.splitlines()) == 3

# %% parse
assert dead.count() == sum(change.kind == "bad" for change in record[:10_000])

# %% guess
assert guessed.total == 150 and checked.event is None and checked.detail.startswith("total is not")

# %% copies
assert copies == sum(change.kind == "again" for change in record[:10_000])

# %% watermark
lost = [batch.stateOperators[0].numRowsDroppedByWatermark for batch in query.recentProgress]
confirm(lesson, "week-old", "fails" if query.exception() else "drops" if sum(lost) else "keeps")
assert not query.isActive and lost[0] == 0 and sum(lost) > 10
assert sum(batch.numInputRows > 0 for batch in query.recentProgress) == 4

# %% inner-join
confirm(lesson, "inner-join", "keeps" if of_a99 else "drops")
assert any(change.kind == "new" and change.row[0] == "a99" for change in record[:10_000])

# %% enrich
assert enriched.count() == 10_000

# %% stream
assert (counts.read, counts.duplicates) == (10_000, copies)

# %% kill-job
assert unlisted()

# %% kill-broker
from itertools import pairwise

longest = max(later - earlier for (earlier, _a), (later, _b) in pairwise(progress))
went_on = "waits" if longest > 4 else "at once"
confirm(lesson, "broker-killed", "skips" if progress[-1][1].lag else went_on)
assert len(progress) > 3 and not unlisted()

# %% plot
assert lag[2:] == [batch.lag for _at, batch in progress[1:]]

# %% load
confirm(
    lesson, "load-twice", "again" if second.inserted else "refused" if second.skipped else "nothing"
)
assert first.skipped == 0

# %% compare
assert by_account(arrived) == by_account(sent) != {}

# %% letters
assert kept == bad and len(arrived) + again + kept.total() == 60_000

# %% order
# Within each partition the order is the producer's, so it is the partitions that lose it.
written = spark.read.parquet(str(out / "rows")).where("reason IS NULL")
partition_of = dict(written.select("event.account", "partition").distinct().collect())
in_order = all(
    [row for row in arrived if partition_of[row[0]] == partition]
    == [row for row in sent if partition_of[row[0]] == partition]
    for partition in range(3)
)
cause = "by partition" if in_order else "shuffled"
confirm(lesson, "whole-order", "same" if arrived == sent else cause)
before = committed_files(out)

# %% other-topic
assert committed_files(out) == before

# %% own-sink
table = "CREATE TABLE payments (account, seq, pence, UNIQUE ({}))".format
ignoring = "INSERT OR IGNORE INTO payments VALUES (?, ?, ?)"
assert not graded(lesson, "own-sink", sent, table("account, seq"), insert)
for columns in ("account", "seq", "account, pence"):
    assert not graded(lesson, "own-sink", sent, table(columns), ignoring)
assert graded(
    lesson, "own-sink", sent, table("seq, account"), ignoring.replace("IGNORE", "REPLACE")
)

# %% original
assert not graded(lesson, "original", stack, letter.value, "kcat -V")

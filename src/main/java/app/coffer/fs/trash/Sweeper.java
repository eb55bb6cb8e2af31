package app.coffer.fs.trash;

import static java.util.Objects.requireNonNull;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.TrashSettings;
import app.coffer.fs.Attributes;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts what the trash holds, and deletes from it for good. Whoever takes files out of a batch holds its monitor. */
final class Sweeper {
    /** Long enough for someone to come back from a weekend. */
    static final Duration GRACE = Duration.ofDays(3);

    private static final Duration RECOUNT_PAUSE = Duration.ofMinutes(1);
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration WEEK = Duration.ofDays(7);

    private final FileTree tree;
    private final TrashFolder folder;
    private final History history;
    private final Intake intake;
    private final BatchSizes batchSizes;
    private final Losses losses;
    private Instant recounted = Instant.EPOCH;
    private volatile long heldBytes;
    private volatile boolean stopped;

    Sweeper(FileTree tree, TrashFolder folder, Intake intake, BatchSizes batchSizes, Losses losses) {
        this.tree = tree;
        this.folder = folder;
        this.intake = intake;
        this.batchSizes = batchSizes;
        this.losses = losses;
        history = new History(tree, folder);
    }

    /** Of a flood, beside the limit. */
    long heldBytes() {
        return heldBytes;
    }

    /** Finds out what the batches take that are new to it, and returns all. */
    synchronized List<Batch> survey() throws FsException {
        var gone = batchSizes.batches();
        var batches = folder.batches();
        for (var batch : batches) {
            gone.remove(batch.name());
            if (batchSizes.countOf(batch) == null && !intake.isFilling(batch) && !stopped) {
                var sum = batch.form() == Batch.Form.LOGGED ? history.sumOf(batch) : null;
                if (sum == null) {
                    count(batch);
                } else {
                    batchSizes.set(batch, sum);
                }
            }
        }
        gone.forEach(batchSizes::forget);
        return batches;
    }

    /** @param since what was counted is counted again from this time on, as it may have arrived only in part */
    private void recount(List<Batch> batches, Instant since, boolean exactly) {
        for (var batch : batches) {
            var known = batchSizes.countOf(batch);
            boolean isDue = known == null
                    || switch (known.basis()) {
                        case SUM -> true;
                        case UNTOUCHED_SUM -> exactly;
                        case FILES -> batch.end().isAfter(since);
                    };
            if (isDue && !intake.isFilling(batch) && !stopped) {
                count(batch);
            }
        }
    }

    private void count(Batch batch) {
        var bytes = new AtomicLong();
        var linked = new ArrayList<Slot>();
        folder.walk(
                new Slot(batch.trash(), batch.name()),
                (slot, entry, _) -> {
                    bytes.addAndGet(costOf(entry));
                    if (entry.attributes().links() > 1 && KeptName.parse(slot.name()) != null) {
                        linked.add(new Slot(slot.folder(), slot.name()));
                    }
                },
                // What cannot be read is for a check to report.
                _ -> {});
        batchSizes.set(batch, new BatchSizes.Count(bytes.get(), BatchSizes.Basis.FILES));
        if (!linked.isEmpty() && batch.form() != Batch.Form.MIRRORED) {
            history.leftoversAmong(linked, batch).forEach(slot -> deleteIfPossible(batch, slot));
        }
    }

    private static long costOf(Entry entry) {
        return entry.node().kind() == Kind.FOLDER
                ? BatchSizes.FOLDER_BYTES
                : entry.attributes().size() + BatchSizes.FILE_BYTES;
    }

    /** Looks at how things stand, and deletes nothing that is kept. Returns the batches, and those of floods. */
    synchronized Standing assess(TrashSettings limits, Instant now, boolean exactly) throws FsException {
        var batches = survey();
        boolean isOver = batchSizes.total() > limits.bytes();
        if (exactly || isOver) {
            boolean recounts = (exactly && isOver)
                    || Duration.between(recounted, now).abs().compareTo(RECOUNT_PAUSE) >= 0;
            recounted = recounts ? now : recounted;
            recount(batches, recounts ? now.minus(DAY) : Instant.MAX, exactly);
        }
        losses.read();
        var floods = floodsIn(batches, limits.bytes());
        heldBytes = floods.stream()
                .filter(batch -> isHeld(batch, now))
                .mapToLong(batchSizes::bytesOf)
                .sum();
        return new Standing(batches, floods);
    }

    record Standing(List<Batch> batches, Set<Batch> floods) {}

    /** A flood is more than the whole limit within a day. */
    private Set<Batch> floodsIn(List<Batch> batches, long limit) {
        var sizes = batches.stream().map(batchSizes::bytesOf).toList();
        var floods = new HashSet<Batch>();
        long sum = 0;
        for (int first = 0, last = 0, marked = 0; last < batches.size(); last++) {
            sum += sizes.get(last);
            while (!batches.get(first)
                    .time()
                    .plus(DAY)
                    .isAfter(batches.get(last).time())) {
                sum -= sizes.get(first++);
            }
            if (sum > limit) {
                floods.addAll(batches.subList(Math.max(first, marked), last + 1));
                marked = last + 1;
            }
        }
        return floods;
    }

    private static boolean isHeld(Batch flood, Instant now) {
        return flood.end().plus(GRACE).isAfter(now);
    }

    /**
     * A flood is the mistake that a trash is for. It stays for some days without pushing anything else out, and then
     * its largest files are the first to go.
     *
     * @param thins whether it is time to thin the versions even if there is room
     */
    synchronized void enforce(TrashSettings limits, Instant now, boolean thins) throws FsException {
        for (var batch : survey()) {
            expire(batch, limits.age(), now);
        }
        if (thins || hasExcess(limits, now)) {
            thin(now);
        }
        if (hasExcess(limits, now)) {
            dropExcess(assess(limits, now, true), limits, now);
        }
    }

    private boolean hasExcess(TrashSettings limits, Instant now) throws FsException {
        assess(limits, now, false);
        return batchSizes.total() - heldBytes > limits.bytes();
    }

    private void dropExcess(Standing standing, TrashSettings limits, Instant now) throws FsException {
        var mayGo = standing.batches.stream()
                .filter(batch -> !standing.floods.contains(batch) || !isHeld(batch, now))
                .toList();
        long excess = mayGo.stream().mapToLong(batchSizes::bytesOf).sum() - limits.bytes();
        if (excess > 0) {
            long today = standing.batches.stream()
                    .filter(batch -> batch.end().plus(DAY).isAfter(now))
                    .mapToLong(batchSizes::bytesOf)
                    .sum();
            var dropping = new Dropping(excess, Set.of());
            dropping.drop(
                    filesOf(mayGo.stream().filter(standing.floods::contains).toList()).stream()
                            .sorted(Comparator.comparingLong(
                                    file -> -file.entry().size()))
                            .toList());
            dropping.dropOldest(mayGo);
            dropping.remember(now, today > limits.bytes() / 2);
        }
    }

    private void expire(Batch batch, Duration age, Instant now) throws FsException {
        Predicate<Instant> isTooOld = time -> Duration.between(time, now).compareTo(age) > 0;
        if (isTooOld.test(batch.end())) {
            discard(batch, _ -> true);
        } else if (isTooOld.test(batch.time())) {
            filesOf(List.of(batch)).stream()
                    .filter(file -> isTooOld.test(file.time()))
                    .forEach(this::delete);
        }
    }

    private void thin(Instant now) throws FsException {
        var lineages = new Lineages();
        history.replay(Instant.MIN, lineages, History.Damage.IGNORED);
        for (var items : lineages.items()) {
            for (var item : Thinning.surplus(items, now)) {
                deleteIfPossible(requireNonNull(item.source().batch()), item.slot());
            }
        }
    }

    /**
     * Deletes until the disk has that much available, unless the whole trash would not be enough for what is needed.
     *
     * @param spared the times of the files that stay all the same
     */
    synchronized void makeRoom(long needed, long wanted, Set<Instant> spared, Instant now) throws FsException {
        var batches = survey();
        recount(batches, Instant.MAX, true);
        long available = tree.space().available();
        if (available + batchSizes.total() >= needed) {
            // By the count, since some disks show what was freed only later, which must not cost the whole trash.
            var dropping = new Dropping(wanted - available, spared);
            dropping.dropOldest(batches);
            dropping.remember(now, false);
        }
    }

    /** Gives up files before their time. */
    private final class Dropping {
        private final Set<Instant> spared;
        private long left;
        private Instant newest = Instant.EPOCH;

        Dropping(long bytes, Set<Instant> spared) {
            this.spared = spared;
            left = bytes;
        }

        void drop(List<Logged> files) {
            for (var file : files) {
                if (left > 0 && !stopped && !spared.contains(file.time())) {
                    dropped(delete(file), file.time());
                }
            }
        }

        /** Logs go last, since they name what is gone. */
        void dropOldest(List<Batch> batches) throws FsException {
            for (var batch : batches) {
                if (left > 0) {
                    drop(filesOf(List.of(batch)));
                }
            }
            for (var batch : batches) {
                // The newest log would only be made again.
                if (left > 0 && !stopped && !intake.isFilling(batch) && !mayHoldSpared(batch)) {
                    count(batch);
                    long bytes = batchSizes.bytesOf(batch);
                    dropped(discard(batch, _ -> true) == null ? bytes : 0, batch.time());
                }
            }
        }

        private boolean mayHoldSpared(Batch batch) {
            return spared.stream().anyMatch(time -> !time.isBefore(batch.time()) && !time.isAfter(batch.end()));
        }

        private void dropped(long bytes, Instant time) {
            left -= bytes;
            newest = bytes > 0 && time.isAfter(newest) ? time : newest;
        }

        void remember(Instant now, boolean wasPushed) {
            if (newest.isAfter(Instant.EPOCH)) {
                losses.add(newest, wasPushed || newest.plus(WEEK).isAfter(now) ? now.plus(GRACE) : Instant.EPOCH);
            }
        }
    }

    /** The oldest first. */
    private List<Logged> filesOf(List<Batch> batches) {
        return batches.stream()
                .flatMap(batch -> history.read(batch, History.Damage.IGNORED).stream())
                .filter(change -> change.entry().keepsFile() && change.slot() != null)
                .sorted(Comparator.comparing(Logged::time))
                .toList();
    }

    private long delete(Logged file) {
        return deleteIfPossible(file.batch(), requireNonNull(file.slot()));
    }

    private long deleteIfPossible(Batch batch, Slot slot) {
        try {
            return stopped ? 0 : delete(batch, slot);
        } catch (FsException _) {
            return 0;
        }
    }

    /** Deletes one file, and returns what that freed. */
    long delete(Batch batch, Slot slot) throws FsException {
        long bytes = costOf(tree.lookup(slot.folder(), slot.name()));
        folder.makeWritable(slot.folder());
        tree.remove(slot.folder(), slot.name());
        // An empty folder that stayed would come back as if it had been deleted so.
        bytes += folder.prune(slot.above()) * BatchSizes.FOLDER_BYTES;
        batchSizes.add(batch, -bytes);
        return bytes;
    }

    /**
     * Deletes a whole batch. It goes on past what cannot be deleted, and returns the first such failure.
     *
     * @param goesOn hears of each kept file's size
     */
    synchronized @Nullable FsException discard(Batch batch, LongPredicate goesOn) {
        intake.retire(batch);
        var failures = new ArrayList<FsException>();
        var entries = new ArrayDeque<Map.Entry<Slot, Attributes>>();
        TrashFolder.Visitor collector = (slot, entry, _) -> {
            if (entry.node().kind() == Kind.FOLDER) {
                folder.makeWritable(entry.node());
            }
            entries.push(Map.entry(slot, entry.attributes()));
        };
        // What a failure here hides keeps its folder from being removed, which says so.
        folder.walk(new Slot(batch.trash(), batch.name()), collector, _ -> {});
        for (var entry = entries.poll(); entry != null && !stopped; entry = entries.poll()) {
            var slot = entry.getKey();
            try {
                if (entry.getValue().kind() == Kind.FOLDER) {
                    tree.removeFolder(slot.folder(), slot.name());
                } else {
                    tree.remove(slot.folder(), slot.name());
                    boolean isKept = batch.form() == Batch.Form.MIRRORED || KeptName.parse(slot.name()) != null;
                    if (isKept && !goesOn.test(entry.getValue().size())) {
                        break;
                    }
                }
            } catch (FsException e) {
                if (!e.is(Errno.NOT_FOUND)) {
                    failures.add(e);
                }
            }
        }
        batchSizes.forget(batch.name());
        return failures.isEmpty() ? null : failures.getFirst();
    }

    /** Returns once nothing is being deleted any more. */
    void stop() {
        stopped = true;
        synchronized (this) {
            heldBytes = 0;
        }
    }
}

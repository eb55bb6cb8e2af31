package app.coffer.format.tree;

import app.coffer.api.FsException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Keeps a {@link FolderGraph} up to date. Nothing in a folder tells that a second entry leads to it, or none at all, so
 * this takes a look at every folder. It looks only while the tree is in use, and rests far longer than it works.
 */
final class Survey {
    private static final int REST_FACTOR = 20;

    /** Longer than a garbage collection stops a series of changes. */
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(20);

    private static final Duration READING_REST = Duration.ofMillis(500);
    private static final Duration LONGEST_DELETING_REST = Duration.ofSeconds(2);

    /** A reader waits for the first look, and for later ones if they are quick, but never longer than this. */
    private static final Duration READERS_PATIENCE = Duration.ofSeconds(1);

    /** How often a waiting reader reads the tree's clock, which alone decides what the tree shows. */
    private static final long GLANCE_MILLIS = 50;

    private static final Duration QUICK = Duration.ofMillis(200);

    private static final Duration WORTH_A_THREAD = Duration.ofMillis(5);

    /** Not every disk moves a folder's time when its entries change. */
    private static final Duration TIMES_TRUSTED = Duration.ofMinutes(1);

    private static final int TIMES_TRUSTED_FACTOR = 200;
    private static final Executor THREADS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("survey").factory());

    private final Ciphertext disk;
    private final Records records;
    private final Object folderMoves;
    private final AtomicReference<Run> running =
            new AtomicReference<>(new Run(CompletableFuture.completedFuture(true), Instant.EPOCH));
    private final AtomicLong outdatings = new AtomicLong();
    private volatile Look last = new Look(FolderGraph.EMPTY, Instant.EPOCH, Duration.ZERO, -1);
    private volatile Instant lastAsked = Instant.EPOCH;

    // Guarded by this object's monitor.
    private final ContentIndex index;
    private Set<String> orphans = Set.of();
    private Set<String> missing = Set.of();
    private List<ContentIndex.Link> loops = List.of();
    private Duration lastTook = Duration.ZERO;

    /** Records may arrive while nothing else changes. */
    private boolean dependsOnRecords;

    private Instant allRead = Instant.EPOCH;
    private Duration timesTrustedFor = Duration.ZERO;

    /** @param cost what a look takes when little has changed */
    private record Look(FolderGraph graph, Instant ended, Duration cost, long outdatings, Rests rests) {
        Look(FolderGraph graph, Instant ended, Duration cost, long outdatings) {
            this(graph, ended, cost, outdatings, Rests.after(cost));
        }
    }

    /**
     * @param renewal the next look is started early, so that a long series of deletions need not wait for it
     * @param pause ends such a series
     */
    private record Rests(Duration reading, Duration deleting, Duration renewal, Duration pause) {
        static Rests after(Duration cost) {
            var earned = times(REST_FACTOR, cost);
            var deleting = Collections.min(List.of(earned, longer(LONGEST_DELETING_REST, times(2, cost))));
            var renewal = cost.compareTo(WORTH_A_THREAD) > 0 ? deleting.minus(times(3, cost)) : deleting;
            return new Rests(longer(READING_REST, earned), deleting, renewal, longer(SHORTEST_PAUSE, times(2, cost)));
        }
    }

    private record Run(CompletableFuture<Boolean> done, Instant started) {}

    /** @param folderMoves the monitor that keeps this process from moving a folder */
    Survey(Ciphertext disk, Records records, Object folderMoves) {
        this.disk = disk;
        this.records = records;
        this.folderMoves = folderMoves;
        index = new ContentIndex(disk);
    }

    /** As it was last seen. It asks no disk. */
    FolderGraph known() {
        return last.graph;
    }

    /** For listing and looking up, which a slow disk must not hold up. Call it with no lock held. */
    void refreshForReading() {
        var look = last;
        if (!isYounger(look, look.rests.reading)) {
            var run = start();
            while (look.cost.compareTo(QUICK) < 0 && !run.done.isDone() && isWithin(run.started, READERS_PATIENCE)) {
                run.done
                        .copy()
                        .completeOnTimeout(true, GLANCE_MILLIS, TimeUnit.MILLISECONDS)
                        .join();
            }
        }
    }

    void startInBackground() {
        var _ = start();
    }

    /** Returns the look that is going on, if there is one. */
    @SuppressWarnings("ReferenceEquality") // A record's equals takes milliseconds to link, during an unlock.
    private Run start() {
        var next = new Run(new CompletableFuture<>(), disk.clock().instant());
        var run = running.updateAndGet(before -> before.done.isDone() ? next : before);
        if (run == next) {
            THREADS.execute(() -> {
                try {
                    look(true);
                } catch (FsException _) {
                    // Whoever uses the disk will hear what is wrong with it.
                } finally {
                    next.done.complete(true);
                }
            });
        }
        return run;
    }

    /** For changes that would do harm if the graph were wrong. It waits however long it takes. Hold no lock. */
    FolderGraph fresh() throws FsException {
        var look = last;
        // Only a series of changes needs the rests. After a pause, a quick look is worth its time.
        boolean followsPause = !isWithin(lastAsked, look.rests.pause);
        var graph = followsPause && look.cost.compareTo(QUICK) < 0 ? look(true) : afterRest(look);
        lastAsked = disk.clock().instant();
        return graph;
    }

    private FolderGraph afterRest(Look look) throws FsException {
        if (isYounger(look, look.rests.renewal)) {
            return look.graph;
        }
        if (isYounger(look, look.rests.deleting)) {
            startInBackground();
            return look.graph;
        }
        synchronized (this) {
            return !last.ended.equals(look.ended) && isYounger(last, times(REST_FACTOR, last.cost))
                    ? last.graph
                    : look(true);
        }
    }

    /** From all that is stored now. Hold no lock. */
    FolderGraph complete() throws FsException {
        return look(false);
    }

    /** For after this process has moved or removed a folder. That adds no oddity, but may change one. */
    void moved(FolderNode folder) {
        var graph = known();
        if (!graph.loops().isEmpty() || graph.entriesOf(folder).size() > 1) {
            outdate();
        }
    }

    void outdate() {
        outdatings.incrementAndGet();
    }

    private boolean isYounger(Look look, Duration age) {
        return look.outdatings == outdatings.get() && isWithin(look.ended, age);
    }

    private boolean isWithin(Instant since, Duration age) {
        var passed = Duration.between(since, disk.clock().instant());
        return !passed.isNegative() && passed.compareTo(age) < 0;
    }

    private static Duration longer(Duration one, Duration other) {
        return one.compareTo(other) > 0 ? one : other;
    }

    /** {@link Duration#multipliedBy} would load {@code BigDecimal}, while the first listing waits. */
    private static Duration times(int factor, Duration duration) {
        return Duration.of(factor * TimeUnit.MICROSECONDS.convert(duration), ChronoUnit.MICROS);
    }

    private synchronized FolderGraph look(boolean mayTrustTimes) throws FsException {
        long seenOutdatings = outdatings.get();
        var start = disk.clock().instant();
        boolean trustTimes = mayTrustTimes && isWithin(allRead, timesTrustedFor);
        var graph = last.graph;
        // It stays set if this look fails halfway.
        boolean mustBuild = dependsOnRecords;
        dependsOnRecords = true;
        boolean changed = index.update(trustTimes);
        changed |= !mayTrustTimes && index.readBatches();
        if (changed || mustBuild) {
            graph = build();
        } else {
            dependsOnRecords = false;
        }
        var end = disk.clock().instant();
        var took = Duration.between(start, end).abs();
        var cost = last.cost;
        if (trustTimes) {
            // One slow look, as when a disk spins up, says nothing about the next.
            cost = Collections.min(List.of(took, lastTook));
            lastTook = took;
        } else {
            allRead = end;
            timesTrustedFor = longer(TIMES_TRUSTED, times(TIMES_TRUSTED_FACTOR, took));
        }
        last = new Look(graph, end, cost, seenOutdatings);
        return graph;
    }

    /** A folder that is made, moved or removed during a look can seem odd, so only what two looks agree on counts. */
    private FolderGraph build() throws FsException {
        var builder = new GraphBuilder(disk, index.contents());
        var found = builder.orphans();
        var lacking = builder.missing();
        if (!orphans.containsAll(found) || !missing.containsAll(lacking) || !loops.containsAll(builder.loops())) {
            synchronized (folderMoves) {
                index.update(true);
            }
            builder = new GraphBuilder(disk, index.contents());
            found.retainAll(builder.orphans());
        }
        // A folder in one of the trash's batches seems orphaned too.
        if (!found.isEmpty() && index.readBatches()) {
            builder = new GraphBuilder(disk, index.contents());
            found.retainAll(builder.orphans());
        }
        var lackingNow = builder.missing();
        lacking.retainAll(lackingNow);
        orphans = found;
        missing = lacking;
        loops = builder.loops();
        var graph = builder.build(found, !lacking.isEmpty(), records);
        dependsOnRecords = !found.isEmpty() || !lackingNow.isEmpty();
        return graph;
    }
}

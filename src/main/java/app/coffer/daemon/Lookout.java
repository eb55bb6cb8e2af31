package app.coffer.daemon;

import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.tasks.Job;
import app.coffer.tasks.JobRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Walks the vault now and then, and at once on a {@linkplain ConflictHints hint}, so that conflicts in folders that nobody
 * has opened become notices. It looks only while someone asks for the status, as the window does, and rests far longer
 * than it works.
 */
final class Lookout {
    private static final Duration WATCHED_FOR = Duration.ofSeconds(5);
    private static final Duration WALK_REST = Duration.ofSeconds(5);
    private static final int WALK_REST_FACTOR = 100;
    private static final Duration GLANCE_REST = Duration.ofMillis(2500);
    private static final int GLANCE_REST_FACTOR = 500;

    private final JobRunner runner;
    private final BooleanSupplier stopped;
    private final AtomicBoolean looking = new AtomicBoolean();
    private final AtomicLong lastAskedNanos = new AtomicLong(System.nanoTime() - WATCHED_FOR.toNanos());
    private volatile long nextWalkNanos = System.nanoTime();
    private volatile long nextGlanceNanos = System.nanoTime();

    // Both belong to the thread that has set looking.
    private final ConflictHints hints;
    private long lastGlanceTook;

    Lookout(Path vault, JobRunner runner, BooleanSupplier stopped) {
        this.runner = runner;
        this.stopped = stopped;
        hints = new ConflictHints(vault);
    }

    /** One question alone, as from a script, starts no walk: the answer would come too late for it. */
    void lookIfDue() {
        long before = lastAskedNanos.getAndSet(System.nanoTime());
        boolean watched = System.nanoTime() - before < WATCHED_FOR.toNanos();
        if (watched && (isPast(nextGlanceNanos) || isPast(nextWalkNanos)) && looking.compareAndSet(false, true)) {
            Thread.ofPlatform().daemon().name("lookout").start(this::look);
        }
    }

    private static boolean isPast(long nanos) {
        return System.nanoTime() - nanos >= 0;
    }

    private void look() {
        try {
            boolean hinted = isPast(nextGlanceNanos) && glance();
            if (hinted || isPast(nextWalkNanos)) {
                walk();
            }
        } finally {
            looking.set(false);
        }
    }

    /** Returns whether a copy seems to have come or gone. */
    private boolean glance() {
        long start = System.nanoTime();
        var changed = hints.changedFolders();
        long took = System.nanoTime() - start;
        // One slow round, as when a disk spins up, says nothing about the vault's size.
        nextGlanceNanos = start + Math.max(GLANCE_REST.toNanos(), GLANCE_REST_FACTOR * Math.min(lastGlanceTook, took));
        lastGlanceTook = took;
        return hints.readAgain(changed);
    }

    private void walk() {
        long start = System.nanoTime();
        try {
            runner.run(new Job.Conflicts(), _ -> {
                if (stopped.getAsBoolean()) {
                    throw new CofferException(Reason.CANCELLED, "Cancelled.");
                }
            });
        } catch (CofferException _) {
            // The vault is being locked, or the walk met damage, which it has left as notices.
        } finally {
            long end = System.nanoTime();
            nextWalkNanos = end + Math.max(WALK_REST.toNanos(), WALK_REST_FACTOR * (end - start));
        }
    }
}

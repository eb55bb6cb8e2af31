package app.coffer.fs.trash;

import app.coffer.api.FsException;
import app.coffer.api.TrashSettings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;

/** Decides when the sweeper works. Since reading writes nothing, that is only when something else in the vault changes. */
final class Upkeep {
    private static final long SWEEP_MILLIS = Duration.ofMinutes(10).toMillis();
    private static final long THIN_MILLIS = Duration.ofHours(1).toMillis();
    /** A trash at its limit grows by this share of it between two sweeps. */
    private static final int GROWTH_SHARE = 16;

    private final Trash trash;
    private final Sweeper sweeper;
    private final BatchSizes batchSizes;
    private final InstantSource clock;
    private final Executor background;
    private final AtomicBoolean waits = new AtomicBoolean();
    private volatile long sweptMillis;
    private volatile long thinnedMillis;
    private volatile long lookedMillis;
    private volatile long nextBytes = Long.MAX_VALUE;

    Upkeep(Trash trash, Sweeper sweeper, BatchSizes batchSizes, InstantSource clock, Executor background) {
        this.trash = trash;
        this.sweeper = sweeper;
        this.batchSizes = batchSizes;
        this.clock = clock;
        this.background = background;
    }

    void sweepIfDue() {
        long now = clock.millis();
        if ((Math.abs(now - sweptMillis) >= SWEEP_MILLIS || batchSizes.total() > nextBytes)
                && waits.compareAndSet(false, true)) {
            sweptMillis = now;
            lookedMillis = now;
            background.execute(() -> {
                try {
                    sweep(trash.settings());
                } catch (FsException _) {
                    // Without its settings nothing is deleted, and the next sweep tries again.
                    nextBytes = Long.MAX_VALUE;
                } finally {
                    waits.set(false);
                }
            });
        }
    }

    void sweep(TrashSettings limits) throws FsException {
        var now = clock.instant();
        // Thinning reads all logs. It waits for there to be something from yesterday, or a long unlock.
        boolean thins = thinnedMillis == 0
                ? sweeper.survey().stream()
                        .anyMatch(batch -> batch.time().plus(Thinning.RECENT).isBefore(now))
                : Math.abs(now.toEpochMilli() - thinnedMillis) >= THIN_MILLIS;
        if (thins || thinnedMillis == 0) {
            thinnedMillis = now.toEpochMilli();
        }
        sweeper.enforce(limits, now, thins);
        long total = batchSizes.total();
        nextBytes = Math.max(limits.bytes(), total + Math.min(Long.MAX_VALUE - total, limits.bytes() / GROWTH_SHARE));
    }

    /** Has a flood noticed that another machine, or an earlier unlock, has left. */
    void lookIfDue() {
        long now = clock.millis();
        if (Math.abs(now - lookedMillis) >= SWEEP_MILLIS) {
            lookedMillis = now;
            background.execute(() -> {
                try {
                    sweeper.assess(trash.limits(), clock.instant(), false);
                } catch (FsException _) {
                    // The next look tries again.
                }
            });
        }
    }
}

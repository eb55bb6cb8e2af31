package app.coffer.engine;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Keeps a busy worker's heap near what it needs. Left alone, the serial collector grows the old generation up to the
 * heap's limit before it collects it, and that limit is high for scrypt's sake.
 */
final class HeapTrimmer {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final long SLACK_BYTES = 64 << 20;

    /** As in {@code jvm.options}. */
    private static final long FIRST_HEAP_BYTES = 24 << 20;

    private final LongSupplier usedBytes;
    private final Runnable collector;
    private long liveBytes;

    HeapTrimmer(LongSupplier usedBytes, Runnable collector) {
        this.usedBytes = usedBytes;
        this.collector = collector;
    }

    /** Trims this process's heap until the result is closed. */
    static ExecutorService start() {
        var runtime = Runtime.getRuntime();
        var trimmer = new HeapTrimmer(() -> runtime.totalMemory() - runtime.freeMemory(), System::gc);
        var timer = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().daemon().name("heap").factory());
        var _ = timer.scheduleWithFixedDelay(
                trimmer::tick, INTERVAL.toMillis(), INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        return timer;
    }

    /** Gives back the memory that it took, unless that was too little to grow the heap. */
    static void afterKeyDerivation() {
        if (Runtime.getRuntime().totalMemory() > FIRST_HEAP_BYTES) {
            System.gc();
        }
    }

    /** A collection stops the drive, so a heap that really grows is collected only each time that it doubles. */
    void tick() {
        // A key derivation's memory was alive once, and is no measure of what follows.
        liveBytes = Math.min(liveBytes, usedBytes.getAsLong());
        if (usedBytes.getAsLong() > 2 * liveBytes + SLACK_BYTES) {
            collector.run();
            liveBytes = usedBytes.getAsLong();
        }
    }
}

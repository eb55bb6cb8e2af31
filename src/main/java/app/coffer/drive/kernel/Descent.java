package app.coffer.drive.kernel;

import app.coffer.fs.Node;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Notices that a program goes down a tree, and has the folders that it will come to read ahead of it, depth first. */
final class Descent {
    /** So many subfolders opened in a row are a descent. */
    private static final int STEPS_TO_START = 3;

    private static final Duration LONGEST_PAUSE = Leases.BRIEF;
    private static final int MOST_ROWS = 2048;
    private static final int MOST_EXPECTED = 4096;

    private final Function<Node, @Nullable EarlyListing> reader;
    private final Executor background;
    private final LongSupplier nanos;

    // All guarded by this object's monitor.
    private final LinkedHashSet<Node> expected = new LinkedHashSet<>();
    private final Map<Node, EarlyListing> ready = new HashMap<>();
    private @Nullable Node beingRead;
    private @Nullable Node lastOpened;
    private @Nullable EarlyListing lastTaken;
    private boolean isReading;
    private int rows;
    private long stepNanos;

    /** Changed only under the monitor. */
    private volatile int steps;

    /** @param reader gives null for a folder that it cannot read ahead */
    Descent(Function<Node, @Nullable EarlyListing> reader, Executor background, LongSupplier nanos) {
        this.reader = reader;
        this.background = background;
        this.nanos = nanos;
    }

    /** A folder has been listed that holds these. */
    synchronized void expect(List<Node> subfolders) {
        subfolders.reversed().forEach(expected::addFirst);
        while (expected.size() > MOST_EXPECTED) {
            expected.removeLast();
        }
        goOn();
    }

    /** For a folder that is being opened. Null if it has not been read ahead. */
    synchronized @Nullable EarlyListing take(Node folder) {
        // rm looks whether a folder is empty, and then opens it again.
        if (folder.equals(lastOpened)) {
            return lastTaken;
        }
        long now = nanos.getAsLong();
        boolean wasBeingRead = awaitReading(folder);
        var listing = ready.remove(folder);
        boolean follows = expected.remove(folder) || wasBeingRead || listing != null;
        steps = follows && now - stepNanos < LONGEST_PAUSE.toNanos() ? Math.min(steps + 1, STEPS_TO_START) : 0;
        stepNanos = now;
        lastOpened = folder;
        lastTaken = listing != null && listing.size() <= MOST_ROWS ? listing : null;
        if (listing != null) {
            rows -= listing.size();
        } else if (!ready.isEmpty()) {
            // The program may have left these out.
            ready.values().removeIf(old -> now - old.nanos() > LONGEST_PAUSE.toNanos());
            rows = ready.values().stream().mapToInt(EarlyListing::size).sum();
        }
        goOn();
        return listing;
    }

    private boolean awaitReading(Node folder) {
        boolean waited = false;
        try {
            for (; folder.equals(beingRead); waited = true) {
                wait();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return waited;
    }

    /** What is read from now on may be outdated before it is used, so nothing is until the next steps. */
    void interrupt() {
        // Every write comes by here.
        if (steps > 0) {
            synchronized (this) {
                steps = 0;
            }
        }
    }

    /** Waking a thread costs as much as reading a few names, so it is woken for many. */
    private void goOn() {
        if (!isReading && hasWork(MOST_ROWS / 2)) {
            isReading = true;
            background.execute(this::readAhead);
        }
    }

    private boolean hasWork(int mostRows) {
        return steps >= STEPS_TO_START
                && rows < mostRows
                && !expected.isEmpty()
                && nanos.getAsLong() - stepNanos < LONGEST_PAUSE.toNanos();
    }

    private void readAhead() {
        for (var folder = next(); folder != null; folder = next()) {
            EarlyListing listing = null;
            try {
                listing = reader.apply(folder);
            } finally {
                done(folder, listing);
            }
        }
    }

    private synchronized @Nullable Node next() {
        isReading = hasWork(MOST_ROWS);
        beingRead = isReading ? expected.removeFirst() : null;
        return beingRead;
    }

    private synchronized void done(Node folder, @Nullable EarlyListing listing) {
        beingRead = null;
        if (listing != null) {
            var before = ready.put(folder, listing);
            rows += listing.size() - (before == null ? 0 : before.size());
            expect(listing.subfolders());
        }
        notifyAll();
    }
}

package app.coffer.format.tree;

import app.coffer.os.Stat;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The times of a stored file or folder. What was read from it after they were taken holds for as long as they stay. */
record Stamp(long inode, Instant modified, Instant changed) {
    /** Longer than a disk's tick, so that a later change is bound to move the times. */
    private static final Duration FINE_TICK = Duration.ofMillis(20);

    private static final Duration COARSE_TICK = Duration.ofSeconds(2);

    /** For before the reading. Null if it has changed so lately that the next change might leave its times as they are. */
    static @Nullable Stamp ifSettled(@Nullable Stat stat, Instant now) {
        if (stat == null) {
            return null;
        }
        var changed = stat.changed();
        var tick = changed.equals(changed.truncatedTo(ChronoUnit.MILLIS)) ? COARSE_TICK : FINE_TICK;
        return changed.isBefore(now.minus(tick)) ? new Stamp(stat.identity().inode(), stat.modified(), changed) : null;
    }

    boolean fits(@Nullable Stat stat) {
        return stat != null
                && stat.identity().inode() == inode
                && stat.changed().equals(changed)
                && stat.modified().equals(modified);
    }
}

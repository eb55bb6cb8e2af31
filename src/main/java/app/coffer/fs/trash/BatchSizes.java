package app.coffer.fs.trash;

import app.coffer.api.Name;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each batch takes, as far as that has been counted. */
final class BatchSizes {
    /** What a folder is taken to cost, and a file besides its contents, so that a trash of empty ones is bounded too. */
    static final long FOLDER_BYTES = 4096;

    static final long FILE_BYTES = 512;

    private final Map<Name, Count> counts = new HashMap<>();
    private volatile long total;

    record Count(long bytes, Basis basis) {}

    enum Basis {
        /** The batch's own sum, from before anything was taken out of it. */
        SUM,
        /** Likewise, and by the times of its folder nothing has been. Nothing is deleted on the strength of that. */
        UNTOUCHED_SUM,
        FILES
    }

    long total() {
        return Math.max(0, total);
    }

    synchronized @Nullable Count countOf(Batch batch) {
        return counts.get(batch.name());
    }

    synchronized long bytesOf(Batch batch) {
        var count = counts.get(batch.name());
        return count == null ? 0 : count.bytes;
    }

    synchronized void set(Batch batch, Count count) {
        forget(batch.name());
        counts.put(batch.name(), count);
        total += count.bytes;
    }

    /** A batch that has not been counted stays so. */
    synchronized void add(Batch batch, long bytes) {
        if (counts.computeIfPresent(batch.name(), (_, count) -> new Count(count.bytes + bytes, count.basis)) != null) {
            total += bytes;
        }
    }

    synchronized void forget(Name batch) {
        var count = counts.remove(batch);
        total -= count == null ? 0 : count.bytes;
    }

    synchronized Set<Name> batches() {
        return new HashSet<>(counts.keySet());
    }
}

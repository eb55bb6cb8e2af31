package app.coffer.tasks;

import app.coffer.failure.CofferException;
import app.coffer.fs.trash.TrashSettings;
import app.coffer.storage.Kind;
import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a job tells while it runs. */
public sealed interface JobEvent {
    /** Takes the events. It cancels the job by throwing. */
    interface Listener {
        void accept(JobEvent event) throws CofferException;
    }

    /** An entry, with its path relative to the folder that is listed. */
    record Listed(
            String path,
            Kind kind,
            long size,
            int mode,
            Instant modified,
            @Nullable String target) implements JobEvent {}

    /** Cleartext. The buffer is good only during the call. */
    record Data(ByteBuffer bytes) implements JobEvent {}

    /** The totals are -1 where they were not measured. The last of these sums the job up. */
    record Progress(long files, long totalFiles, long bytes, long totalBytes, long unchanged) implements JobEvent {
        public double fractionOfBytes() {
            return (double) bytes / Math.max(1, totalBytes);
        }
    }

    /** A conflicted copy of {@code path}; or, with {@code sameFolder}, a second name for that very folder. */
    record Conflict(String path, String copy, boolean sameFolder) implements JobEvent {}

    /** A path with its ciphertext's, which is relative to the vault folder. */
    record Located(String path, String storedPath) implements JobEvent {}

    /** What a check found, by its cleartext path where there is one. */
    record Finding(
            Flaw flaw, @Nullable String path, @Nullable String storedPath, boolean repaired) implements JobEvent {
        public boolean wentToLostAndFound() {
            return repaired && (flaw == Flaw.ORPHANED_FOLDER || flaw == Flaw.UNREADABLE_NAME);
        }
    }

    /** News of the vault's trash. */
    sealed interface OfTrash extends JobEvent {}

    record Trashed(String path, Instant deletedAt, Kind kind, long size) implements OfTrash {}

    /** Where a restore has put things, and how many files under that path it has left in the trash. */
    record Restored(String path, long files, long left) implements OfTrash {}

    /** {@code keeping} differs from the settings if the vault was unlocked with an override. */
    record TrashState(TrashSettings settings, boolean keeping) implements OfTrash {}

    /** Sums up the copy of a plain folder's view. */
    record BackedUp(long copied, long unchanged, long bytes, long deleted) implements JobEvent {}

    /** What a dry run would copy. */
    record Planned(String path) implements JobEvent {}

    /** Something was left out, and the job went on. It then fails at its end. */
    record Problem(String path, String why) implements JobEvent {}

    /** Something that a person should know, and that fails nothing. */
    record Remark(String text) implements JobEvent {}
}

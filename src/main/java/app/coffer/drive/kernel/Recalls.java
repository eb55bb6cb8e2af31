package app.coffer.drive.kernel;

import app.coffer.api.FsException;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Watcher;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Takes back from the kernel what has changed since it was leased, and stops watching folders whose leases have run out. */
record Recalls(FileTree tree, Watcher watcher, LeaseTable table, Invalidations kernel, LongSupplier nanos) {

    /**
     * In the pause, answers that are on their way arrive, and the drive's own deletions and renames are {@linkplain
     * Leases#release settled}.
     */
    void takeBackAfter(Runnable pause) {
        watcher.catchUp();
        var doubts = table.takeDoubts();
        pause.run();
        // Names go last, since they may have to wait.
        doubts.files().forEach(file -> recheck(file, doubts.names()));
        table.folders().forEach(this::tend);
        doubts.names().forEach(gone -> kernel.name(gone.folder(), gone.name()));
    }

    private void recheck(LeasedFile file, List<LeaseTable.Departed> names) {
        kernel.attributes(KernelNodes.numberOf(file.node));
        synchronized (table) {
            // The kernel ignores an answer that crosses an invalidation.
            file.changed();
            if (!file.isCurrent()) {
                return;
            }
        }
        var found = find(file);
        if (found != null && found.node().equals(file.node) && watcher.covers(file.lease.folder, found)) {
            return;
        }
        synchronized (table) {
            if (file.isCurrent()) {
                table.drop(file);
                names.add(new LeaseTable.Departed(file.lease.number, file.name.text()));
            }
        }
    }

    private @Nullable Entry find(LeasedFile file) {
        try {
            return tree.find(file.lease.folder, file.name);
        } catch (FsException _) {
            return null;
        }
    }

    private void tend(Lease lease) {
        synchronized (table.watches) {
            synchronized (table) {
                if (lease.hasHandles()) {
                    // A program that rewinds its handle asks the kernel alone.
                    if (!lease.hasListing(nanos.getAsLong())) {
                        kernel.listing(lease.number);
                    }
                    return;
                }
                if (nanos.getAsLong() - lease.endNanos < 0) {
                    return;
                }
                table.end(lease);
            }
            watcher.remove(lease.folder);
        }
    }
}

package app.coffer.daemon;

import app.coffer.control.DriveStatus;
import app.coffer.control.UnlockRequest;
import app.coffer.failure.CofferException;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.fs.FileTree;
import app.coffer.fs.MeteredTree;
import app.coffer.fs.trash.Trash;
import app.coffer.mount.Drive;
import app.coffer.tasks.ConfigurationCheck;
import app.coffer.tasks.Job;
import app.coffer.tasks.JobEvent;
import app.coffer.tasks.JobRunner;
import app.coffer.tasks.OffLimits;
import app.coffer.vault.OpenVault;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A vault with its drive, from the unlock until everything is written out and the keys are wiped. */
final class UnlockedVault {
    private static final int MOST_LISTED = 200;
    private static final Duration JOB_END_LIMIT = Duration.ofSeconds(5);
    private static final Duration JOB_END_POLL = Duration.ofMillis(10);

    private final UnlockRequest request;
    private final OpenVault vault;
    private final Trash trash;
    private final FileTree unmetered;
    private final MeteredTree tree;
    private final Drive drive;
    private final List<String> remarks;
    private final AtomicInteger runningJobs = new AtomicInteger();
    private final Lookout lookout;
    private volatile boolean closing;

    UnlockedVault(
            UnlockRequest request,
            OpenVault vault,
            Trash trash,
            FileTree unmetered,
            MeteredTree tree,
            Drive drive,
            List<String> remarks) {
        this.request = request;
        this.vault = vault;
        this.trash = trash;
        this.unmetered = unmetered;
        this.tree = tree;
        this.drive = drive;
        this.remarks = remarks;
        // Past the meter, since its walks are no use that should keep the vault from locking when idle.
        lookout = new Lookout(
                request.vault(), new JobRunner(unmetered, trash, new OffLimits(request.vault(), null)), () -> closing);
    }

    Drive drive() {
        return drive;
    }

    /** Touches no disk, so it answers even when the vault's does not. */
    DriveStatus status(List<String> moreRemarks) {
        var openFiles = tree.openFiles().stream()
                .limit(MOST_LISTED)
                .map(tree::pathOf)
                .filter(Objects::nonNull)
                .map(String::valueOf)
                .sorted()
                .toList();
        var notices = tree.notices().stream().limit(MOST_LISTED).toList();
        return new DriveStatus(
                request.vault(),
                drive.via().word(),
                drive.mountPoint(),
                drive.address(),
                ProcessHandle.current().pid(),
                request.drive().readOnly(),
                request.idle(),
                Stream.concat(remarks.stream(), moreRemarks.stream()).toList(),
                new DriveStatus.Usage(tree.bytesRead(), tree.bytesWritten(), openFiles, notices));
    }

    void lookForNotices() {
        if (request.reverse() == null) {
            lookout.lookIfDue();
        }
    }

    boolean isRunningJobs() {
        return runningJobs.get() > 0;
    }

    boolean hasBeenIdleTooLong() {
        return request.idle() != null && tree.idleTime().compareTo(request.idle()) >= 0;
    }

    void run(Job job, JobEvent.Listener listener) throws CofferException {
        if (request.reverse() != null) {
            if (job instanceof Job.Conflicts) {
                return;
            }
            throw new CofferException(
                    Reason.NOT_A_VAULT,
                    request.vault()
                            + " is a plain folder with an encrypted view, not a vault. Name the view or a copy of it.");
        }
        // A script may search again and again, which must neither count as use nor stand in the way of locking.
        if (job instanceof Job.Conflicts) {
            run(unmetered, job, listener);
            return;
        }
        runningJobs.incrementAndGet();
        try {
            if (job instanceof Job.Check check
                    && check.repair()
                    && !request.drive().readOnly()) {
                requireOpen();
                ConfigurationCheck.repair(vault, listener);
            }
            run(tree, job, listener);
        } finally {
            runningJobs.decrementAndGet();
        }
    }

    private void run(FileTree files, Job job, JobEvent.Listener listener) throws CofferException {
        requireOpen();
        new JobRunner(files, trash, new OffLimits(request.vault(), drive.mountPoint())).run(job, event -> {
            requireOpen();
            listener.accept(event);
        });
    }

    private void requireOpen() throws CofferException {
        if (closing) {
            throw new CofferException(Reason.CANCELLED, "The vault was locked before the work was done. Run it again.");
        }
    }

    /** Takes the drive away. If it fails, the vault is as it was. */
    void unmount(boolean force) throws CofferException {
        if (!force && runningJobs.get() > 0) {
            throw new CofferException(
                    Reason.FILES_IN_USE,
                    "Coffer is still copying or reading files of this vault. Let it finish first.");
        }
        drive.unmount(force);
    }

    /** Cancels jobs, writes everything out and wipes the keys. */
    void close() throws CofferException {
        closing = true;
        long deadline = System.nanoTime() + JOB_END_LIMIT.toNanos();
        while (runningJobs.get() > 0 && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(JOB_END_POLL.toNanos());
        }
        trash.close();
        try {
            vault.close();
        } catch (FsException e) {
            throw new CofferException(
                    Reason.FAILED,
                    "The vault is locked, but the last changes to a file that was still open could not be written: "
                            + e.getMessage() + ".",
                    e);
        }
    }
}

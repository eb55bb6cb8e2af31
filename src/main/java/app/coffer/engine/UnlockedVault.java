package app.coffer.engine;

import static java.util.Objects.requireNonNull;

import app.coffer.api.CofferException;
import app.coffer.api.Connection;
import app.coffer.api.DriveStatus;
import app.coffer.api.Event;
import app.coffer.api.FileJob;
import app.coffer.api.Job;
import app.coffer.api.Message;
import app.coffer.api.Reason;
import app.coffer.api.RecordJob;
import app.coffer.api.UnlockSettings;
import app.coffer.drive.Drive;
import app.coffer.engine.jobs.check.ConfigurationCheck;
import app.coffer.format.vault.OpenVault;
import app.coffer.fs.FileTree;
import app.coffer.fs.MeteredTree;
import app.coffer.os.Environment;
import app.coffer.os.Os;
import app.coffer.os.desktop.Thumbnails;
import app.coffer.storage.RootFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.jspecify.annotations.Nullable;

/** A vault with its drive, from the unlock until everything is written out and the keys are wiped. */
@VaultScope
final class UnlockedVault implements AutoCloseable {
    private static final int MOST_LISTED = 200;
    private static final Duration JOB_END_LIMIT = Duration.ofSeconds(5);
    private static final Duration JOB_END_POLL = Duration.ofMillis(10);

    private final UnlockSettings request;
    private final OpenedVault opened;
    private final OpenVault vault;
    private final MeteredTree tree;
    private final Drivers drivers;
    private final StrayWatcher strays;
    private final ConflictWatcher conflicts;
    private final RecordsWatcher records;
    private final Environment environment;

    /** The jobs that are running, by their clients. */
    private final Map<Connection, Job> jobs = new ConcurrentHashMap<>();

    private volatile @Nullable Watchdog watchdog;
    private volatile @Nullable Drive drive;
    private volatile @Nullable Path mountPoint;
    private volatile boolean closing;

    @Inject
    UnlockedVault(
            OpenedVault opened,
            MeteredTree tree,
            Drivers drivers,
            StrayWatcher strays,
            ConflictWatcher conflicts,
            RecordsWatcher records,
            Environment environment) {
        this.opened = opened;
        this.tree = tree;
        this.drivers = drivers;
        this.strays = strays;
        this.conflicts = conflicts;
        this.records = records;
        this.environment = environment;
        request = opened.settings();
        vault = opened.stored();
    }

    void mount() throws CofferException {
        if (request.reverse() == null) {
            strays.start();
            records.start();
        }
        var journal = vault.journal();
        try {
            watchdog = journal == null ? null : Watchdog.start(environment, journal, vault.folder());
        } catch (IOException e) {
            throw Reason.FAILED.because("couldNot.startWatchdog", e);
        }
        drive = drivers.open(tree, request.name(), request.drive());
        mountPoint = drive().mountPoint();
        opened.remarks().addAll(drive().remarks());
        strays.awaitFirstLook();
        // Last, since it would take a core from the steps above. A listing that comes sooner starts it itself.
        vault.surveyInBackground();
    }

    /** It may hang with the vault's disk. */
    void followPath() {
        vault.followPath();
    }

    void lookForNotices() {
        if (request.reverse() == null) {
            conflicts.lookIfDue();
        }
    }

    Drive drive() {
        return requireNonNull(drive);
    }

    /** Touches no disk, so it answers even when the vault's does not. */
    DriveStatus status(List<Message> moreRemarks) {
        var openFiles = tree.openFiles().stream()
                .limit(MOST_LISTED)
                .map(tree::pathOf)
                .filter(Objects::nonNull)
                .map(String::valueOf)
                .sorted()
                .toList();
        boolean gone = vault.state() == RootFolder.State.GONE;
        var notices = Stream.concat(
                        gone ? Stream.empty() : strays.notices().stream(),
                        tree.notices().stream().limit(MOST_LISTED))
                .toList();
        return new DriveStatus(
                request.vault(),
                drive().via().word(),
                drive().mountPoint(),
                drive().address(),
                ProcessHandle.current().pid(),
                request.drive().readOnly() || gone,
                request.idle(),
                Stream.concat(opened.remarks().stream(), moreRemarks.stream()).toList(),
                new DriveStatus.Usage(tree.bytesRead(), tree.bytesWritten(), openFiles, notices));
    }

    /** For whoever locks it. */
    @Nullable
    Message lastRemark() {
        return switch (vault.state()) {
            case IN_PLACE -> null;
            case REPLACED -> Message.of("lock.wasReplaced", request.vault());
            case GONE -> Message.of("lock.wasGone", request.vault());
        };
    }

    boolean isChangedByAJob() {
        return jobs.values().stream().anyMatch(Job::writes);
    }

    boolean hasBeenIdleTooLong() {
        return request.idle() != null && tree.idleTime().compareTo(request.idle()) >= 0;
    }

    void run(Job job, Event.Listener listener, Connection client) throws CofferException {
        if (request.reverse() != null) {
            if (job instanceof Job.Conflicts) {
                return;
            }
            throw Reason.NOT_A_VAULT.because("view.notAVault", request.vault());
        }
        vault.requireInPlace();
        // A script or the window may look again and again, which must neither count as use nor stand in the way of
        // locking.
        if (job instanceof Job.Conflicts
                || (job instanceof FileJob.Browse browse && browse.known() != null)
                || (job instanceof RecordJob && !job.writes())) {
            run(opened.tree(), job, listener);
            return;
        }
        jobs.put(client, job);
        try {
            if (job instanceof Job.Check check
                    && check.repair()
                    && !request.drive().readOnly()) {
                requireOpen();
                ConfigurationCheck.repair(vault, listener);
            }
            boolean opensAgain = !(job instanceof Job.Check)
                    || request.masterkey() != null
                    || ConfigurationCheck.verify(request.vault(), listener);
            run(tree, job, listener);
            if (!opensAgain) {
                throw Reason.DAMAGE_FOUND.because("check.wouldNotUnlock");
            }
        } finally {
            if (job instanceof Job.MoveIn || job instanceof Job.Check) {
                strays.look(true);
            }
            jobs.remove(client);
        }
    }

    private void run(FileTree files, Job job, Event.Listener listener) throws CofferException {
        requireOpen();
        opened.run(job, files, drive().mountPoint(), event -> {
            requireOpen();
            listener.accept(event);
        });
    }

    private void requireOpen() throws CofferException {
        if (closing) {
            throw Reason.CANCELLED.because("job.locked");
        }
    }

    /** Takes the drive away. If it fails, the vault is as it was. */
    void unmount(boolean force) throws CofferException {
        if (!force && !jobs.values().stream().allMatch(UnlockedVault::isGlance)) {
            throw Reason.FILES_IN_USE.because("lock.jobRunning");
        }
        var mounted = drive;
        if (mounted != null) {
            mounted.unmount(force);
        }
    }

    /** The window starts these unasked, as one moves through a list or types. */
    private static boolean isGlance(Job job) {
        return job instanceof FileJob.Glance
                || job instanceof Job.Which
                || job instanceof Job.Versions
                || job instanceof Job.TrashList;
    }

    /** Cancels jobs, writes everything out, wipes the keys, and erases the thumbnails of its files. */
    @Override
    public void close() throws CofferException {
        closing = true;
        conflicts.stop();
        records.stop();
        // A reader, such as a pager, may never take the next event, at which its job would end.
        jobs.forEach((client, job) -> {
            if (!job.writes()) {
                client.close();
            }
        });
        long deadline = System.nanoTime() + JOB_END_LIMIT.toNanos();
        while (!jobs.isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(JOB_END_POLL.toNanos());
        }
        try (var _ = watchdog;
                strays) {
            opened.close();
        } finally {
            var shownAt = mountPoint;
            if (shownAt != null && environment.os() == Os.LINUX) {
                Thumbnails.erase(environment, shownAt);
            }
        }
    }
}

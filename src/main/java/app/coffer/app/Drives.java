package app.coffer.app;

import app.coffer.control.AutoLock;
import app.coffer.control.BackupRequest;
import app.coffer.control.DaemonClient;
import app.coffer.control.DaemonRecord;
import app.coffer.control.DriveStatus;
import app.coffer.control.RuntimeFolder;
import app.coffer.control.UnlockRequest;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.platform.Environment;
import app.coffer.platform.Programs;
import app.coffer.platform.RealPaths;
import app.coffer.tasks.JobEvent;
import app.coffer.vault.LockedVault;
import app.coffer.vault.ReverseFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Unlocks and locks vaults, and asks their daemons how they are. Vaults are given by their real paths. */
public final class Drives {
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(2);

    private final Environment environment;
    private final RuntimeFolder runtime;
    private final DaemonStarter starter;
    private volatile @Nullable Path opened;

    public Drives(Environment environment, RuntimeFolder runtime, DaemonStarter starter) {
        this.environment = environment;
        this.runtime = runtime;
        this.starter = starter;
    }

    /** Null if it is not unlocked. It never touches the vault's disk. */
    public @Nullable DriveStatus status(Path vault) throws CofferException {
        return new DaemonClient(runtime, vault).status();
    }

    /** The daemons that were started with this {@code COFFER_HOME}. One that has no status was killed. */
    public List<DaemonRecord> daemons() throws CofferException {
        var home = environment.cofferHome();
        return runtime.records().stream()
                .filter(record -> Objects.equals(record.home(), home))
                .toList();
    }

    /** When a daemon last came or went. It is far cheaper than {@link #daemons}. */
    Instant lastChange() throws CofferException {
        try {
            // Opening costs several calls, and whoever reads the folder checks it anyway.
            var folder = opened;
            if (folder == null || !Files.exists(folder)) {
                folder = runtime.open();
                opened = folder;
            }
            return Files.getLastModifiedTime(folder).toInstant();
        } catch (IOException e) {
            throw CofferException.couldNot("look for unlocked vaults", e);
        }
    }

    /** The vault whose drive, alive or dead, lies at this path. The drive is not touched. */
    public Optional<Path> vaultMountedAt(Path mountPoint) throws CofferException {
        var real = RealPaths.ofParent(mountPoint);
        return runtime.records().stream()
                .filter(record -> real.equals(record.mountPoint()))
                .min(Comparator.comparing(record -> Programs.hasEnded(record.pid())))
                .map(DaemonRecord::vault);
    }

    /** Whether a real path lies on an unlocked vault's drive, so that its names are secrets. */
    public boolean isOnADrive(Path path) throws CofferException {
        for (var record : runtime.records()) {
            // The system picks a WebDAV drive's place, and only its daemon knows it.
            var status = record.mountPoint() == null ? status(record.vault()) : null;
            var drive = status != null ? status.mountPoint() : record.mountPoint();
            if (drive != null && path.startsWith(drive)) {
                return true;
            }
        }
        return false;
    }

    /** Refuses all that can be refused before asking for the password. */
    public void checkUnlockable(UnlockRequest request) throws CofferException {
        var status = status(request.vault());
        if (status != null) {
            throw new CofferException(
                    Reason.ALREADY_UNLOCKED,
                    request.name() + " is unlocked already"
                            + (status.mountPoint() == null ? "." : ", at " + status.mountPoint() + "."));
        }
        if (request.reverse() != null) {
            ReverseFolder.read(request.vault());
        } else {
            LockedVault.read(request.vault(), request.keyFile());
        }
    }

    /** Returns once the drive answers. An interrupt cancels it. */
    public DriveStatus unlock(UnlockRequest request, Password password) throws CofferException {
        return starter.start(request, password);
    }

    /** Copies a folder's encrypted view, in a process of its own, so that this one holds no key. */
    public void backUp(BackupRequest request, Password password, JobEvent.Listener listener) throws CofferException {
        starter.backUp(request, password, listener);
    }

    /** Tells the vaults that are unlocked now. */
    public void setAutoLock(AutoLock rules) throws CofferException {
        CofferException failure = null;
        for (var daemon : daemons()) {
            try {
                new DaemonClient(runtime, daemon.vault()).setAutoLock(rules);
            } catch (CofferException e) {
                failure = new CofferException(
                        Reason.FAILED,
                        "The setting is saved, but reaches " + daemon.vault() + " only at its next unlock.",
                        e);
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Returns once the daemon has ended, or false if none was running. It also clears away what a killed one left. */
    public boolean lock(Path vault, boolean force) throws CofferException {
        if (new DaemonClient(runtime, vault).lock(force)) {
            return true;
        }
        if (runtime.record(vault) == null) {
            return false;
        }
        try (var lock = runtime.lock(vault, false, LOCK_PATIENCE)) {
            if (lock != null) {
                runtime.clearAfterCrash(vault);
                return true;
            }
        }
        // A daemon was still starting.
        if (!new DaemonClient(runtime, vault).lock(force)) {
            throw new CofferException(
                    Reason.FILES_IN_USE, "Another Coffer command is working on " + vault + ". Try again.");
        }
        return true;
    }
}

package app.coffer.daemon;

import app.coffer.control.BackupRequest;
import app.coffer.control.DaemonRecord;
import app.coffer.control.DriveStatus;
import app.coffer.control.RuntimeFolder;
import app.coffer.control.UnlockRequest;
import app.coffer.crypto.Password;
import app.coffer.crypto.WarmUp;
import app.coffer.failure.CofferException;
import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.fs.AnyCaseTree;
import app.coffer.fs.FileTree;
import app.coffer.fs.MeteredTree;
import app.coffer.fs.ReadOnlyTree;
import app.coffer.fs.reverse.ReverseOptions;
import app.coffer.fs.trash.Trash;
import app.coffer.fs.trash.TrashTree;
import app.coffer.platform.Environment;
import app.coffer.platform.Hardening;
import app.coffer.platform.Log;
import app.coffer.platform.Os;
import app.coffer.platform.Posix;
import app.coffer.platform.Programs;
import app.coffer.tasks.JobEvent;
import app.coffer.tasks.ReverseCopy;
import app.coffer.vault.LockedVault;
import app.coffer.vault.OpenVault;
import app.coffer.vault.ReverseFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Unlocks one vault and serves it until it is locked. The process should end when {@link #run} returns. */
public final class Daemon {
    /** Long enough for a daemon that is ending, or a client that clears up, to let go. */
    private static final Duration LOCK_PATIENCE = Duration.ofMillis(500);

    private static final int MOST_REMARKS = 20;

    private final Environment environment;
    private final RuntimeFolder runtime;
    private final SecureRandom random;
    private final Clock clock;

    /** Hears that the drive answers. */
    public interface Announcer {
        void announce(DriveStatus status) throws IOException;
    }

    public Daemon(Environment environment, RuntimeFolder runtime, SecureRandom random, Clock clock) {
        this.environment = environment;
        this.runtime = runtime;
        this.random = random;
        this.clock = clock;
    }

    /** Closes the password as soon as the vault is open. */
    public void run(UnlockRequest request, Password password, Announcer announcer) throws CofferException {
        var log = new Log(environment.logFolder(), "vault-" + RuntimeFolder.keyOf(request.vault()));
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> log.failure("in thread " + thread.getName(), e));
        if (!Hardening.apply()) {
            log.failure("forbidding core dumps and debuggers", new FsException(Errno.NOT_PERMITTED));
        }
        if (environment.get(Programs.PASSWORD_VARIABLE) != null) {
            Posix.unsetVariable(Programs.PASSWORD_VARIABLE);
        }
        var vaultLock = runtime.lock(request.vault(), false, LOCK_PATIENCE);
        if (vaultLock == null) {
            throw new CofferException(
                    Reason.ALREADY_UNLOCKED,
                    request.vault() + " is unlocked already, or another Coffer command is working on it.");
        }
        try (vaultLock) {
            runtime.clearAfterCrash(request.vault());
            var unlocked = unlock(request, password, log);
            ControlSocket socket;
            try {
                socket = new ControlSocket(runtime.socket(request.vault()), log);
            } catch (CofferException e) {
                unlocked.unmount(true);
                throw e;
            }
            // Gives back the memory that scrypt took.
            System.gc();
            new Session(environment, request, unlocked, socket, vaultLock, runtime, log).serve(announcer);
        } catch (RuntimeException e) {
            log.failure("unlocking", e);
            throw unexpected(e);
        }
    }

    private UnlockedVault unlock(UnlockRequest request, Password password, Log log) throws CofferException {
        OpenVault vault;
        try (password) {
            WarmUp.inBackground(random);
            vault = (request.reverse() != null
                            ? ReverseFolder.read(request.vault())
                            : LockedVault.read(request.vault(), request.keyFile()))
                    .unlock(password, random, clock);
        }
        var remarks = new ArrayList<String>();
        var options = request.drive();
        if (!options.readOnly() && vault.isOnReadOnlyDisk()) {
            remarks.add("The vault's folder cannot be written to, so the drive is read-only.");
            options = options.withReadOnly(true);
        }
        var whole = options.readOnly() ? new ReadOnlyTree(vault.tree()) : vault.tree();
        var trash = new Trash(
                whole,
                request.trash(),
                clock,
                random,
                work -> Thread.ofPlatform().daemon().name("trash").start(work));
        try {
            var shown =
                    request.reverse() != null ? view(vault, request.reverse(), remarks) : new TrashTree(trash, clock);
            var files =
                    environment.os() == Os.LINUX || request.reverse() != null ? shown : new AnyCaseTree(shown, clock);
            var tree = new MeteredTree(options.readOnly() ? new ReadOnlyTree(files) : files, clock);
            if (!options.readOnly()) {
                remarks.addAll(vault.keepJournal(runtime.journal(request.vault()), request.carefulWrites()));
            }
            // The record comes first, so that the mount is known even if this process is killed at once.
            var drive = new Doors(
                            environment, random, clock, log, mountPoint -> record(request, mountPoint), remarks::add)
                    .open(tree, request.name(), options);
            remarks.addAll(drive.remarks());
            return new UnlockedVault(request.withDrive(options), vault, trash, shown, tree, drive, remarks);
        } catch (CofferException e) {
            try (vault) {
                runtime.forget(request.vault());
            } catch (FsException closing) {
                e.addSuppressed(closing);
            }
            throw e;
        }
    }

    private static FileTree view(OpenVault keys, ReverseOptions options, List<String> remarks) throws CofferException {
        var view = ReverseFolder.view(keys, options);
        var troubles = view.survey();
        troubles.stream()
                .limit(MOST_REMARKS)
                .forEach(trouble -> remarks.add(trouble + ". In the view, reading it fails."));
        if (troubles.size() > MOST_REMARKS) {
            remarks.add("There are " + (troubles.size() - MOST_REMARKS)
                    + " more; 'coffer reverse copy --dry-run' names them all.");
        }
        return view;
    }

    /** Does one backup for the window, which must not come to hold the keys. */
    void backUp(BackupRequest request, Password password, JobEvent.Listener listener) throws CofferException {
        Hardening.apply();
        try (password;
                var _ = runtime.claimBackup(request.destination());
                var keys = ReverseFolder.read(request.folder()).unlock(password, random, clock)) {
            ReverseCopy.run(keys, request.destination(), request.view(), request.copy(), listener);
        } catch (FsException e) {
            throw CofferException.couldNot("back up " + request.folder(), e);
        }
    }

    private void record(UnlockRequest request, @Nullable Path mountPoint) throws CofferException {
        runtime.write(new DaemonRecord(
                request.vault(),
                environment.cofferHome(),
                mountPoint,
                ProcessHandle.current().pid()));
    }

    static CofferException unexpected(Throwable cause) {
        return new CofferException(
                Reason.FAILED,
                "Coffer met a fault of its own (" + cause.getClass().getSimpleName() + "). Its log says where.",
                cause);
    }
}

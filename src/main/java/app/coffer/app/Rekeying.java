package app.coffer.app;

import app.coffer.control.DaemonClient;
import app.coffer.control.RuntimeFolder;
import app.coffer.crypto.CipherCombo;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.format.Configuration;
import app.coffer.fs.ReadOnlyTree;
import app.coffer.platform.FileLocks;
import app.coffer.tasks.JobEvent;
import app.coffer.tasks.VaultCopy;
import app.coffer.vault.LockedVault;
import app.coffer.vault.OpenVault;
import app.coffer.vault.VaultFolders;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Copies a locked vault into one with fresh master keys. The old one is only read, and a second try goes on. */
record Rekeying(RuntimeFolder runtime, Vaults vaults, SecureRandom random, Clock clock) {
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(2);

    /** Fails unless a rekey could start or go on there. Returns whether it would go on. */
    boolean check(Path vault, Path target) throws CofferException {
        if (new DaemonClient(runtime, vault).status() != null) {
            throw new CofferException(
                    Reason.ALREADY_UNLOCKED,
                    "The vault is unlocked, so its files could change during the copy. Lock it first.");
        }
        if (!target.equals(vault) && VaultFolders.isVault(target)) {
            return true;
        }
        vaults.checkNew(target, null);
        return false;
    }

    void run(
            Path vault,
            @Nullable Path external,
            Password old,
            Path target,
            NewSecret fresh,
            @Nullable CipherCombo cipher,
            boolean measure,
            JobEvent.Listener listener)
            throws CofferException {
        boolean resumes = check(vault, target);
        var locked = LockedVault.read(vault, external);
        try (var _ = hold(vault);
                var _ = hold(target);
                var from = locked.unlock(old, random, clock)) {
            if (OpenVault.needsRecovery(runtime.journal(vault)) && !from.isOnReadOnlyDisk()) {
                from.keepJournal(runtime.journal(vault), false);
            }
            var wanted = cipher != null ? cipher : from.cipher().successor();
            if (!resumes) {
                var present = locked.check(old);
                var kdf = fresh.kdf() == null ? present : fresh.kdf().insteadOf(present);
                vaults.create(target, null, fresh.password(), kdf, Configuration.of(wanted));
            }
            try (var to = openTarget(target, fresh.password())) {
                if (to.sharesKeysWith(from)) {
                    throw new CofferException(
                            Reason.FAILED,
                            target + " is a copy of this vault, with the same keys. Choose a new or empty folder.");
                }
                if (resumes) {
                    requireBegunAlike(to, wanted, fresh);
                }
                // An earlier try may have ended while it made the vault.
                to.mendConfiguration();
                to.keepJournal(runtime.journal(target), false);
                VaultCopy.run(new ReadOnlyTree(from.tree()), to.tree(), measure, listener);
            }
        } catch (FsException e) {
            throw CofferException.couldNot("write everything out", e);
        }
    }

    /** Going on with a copy must not end in another kind of vault than was asked for. */
    private static void requireBegunAlike(OpenVault target, CipherCombo cipher, NewSecret fresh)
            throws CofferException {
        if (target.cipher() != cipher) {
            throw begunOtherwise(target, target.cipher().title(), cipher.title());
        }
        if (fresh.kdf() != null) {
            var has = LockedVault.readForRepair(target.folder(), null).check(fresh.password());
            var wanted = fresh.kdf().insteadOf(has);
            if (!wanted.equals(has)) {
                throw begunOtherwise(target, has.describe(), wanted.describe());
            }
        }
    }

    private static CofferException begunOtherwise(OpenVault target, String has, String wanted) {
        return new CofferException(
                Reason.FAILED,
                target.folder() + " was begun with " + has + ", and cannot go on with " + wanted
                        + ". Choose as in the first try, or choose a new folder.");
    }

    private OpenVault openTarget(Path target, Password password) throws CofferException {
        try {
            return LockedVault.readForRepair(target, null).unlock(password, random, clock);
        } catch (CofferException e) {
            throw e.reason() != Reason.WRONG_PASSWORD
                    ? e
                    : new CofferException(
                            Reason.FAILED,
                            target
                                    + " is a vault that the new password does not open. Give the password of the first try, or choose a new folder.",
                            e);
        }
    }

    private FileLocks.Held hold(Path vault) throws CofferException {
        var lock = runtime.lock(vault, false, LOCK_PATIENCE);
        if (lock == null) {
            throw new CofferException(
                    Reason.ALREADY_UNLOCKED,
                    vault + " is unlocked, or another Coffer command is working on it. Lock it first.");
        }
        return lock;
    }
}

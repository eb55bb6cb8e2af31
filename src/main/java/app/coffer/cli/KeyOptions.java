package app.coffer.cli;

import app.coffer.app.VaultEntry;
import app.coffer.control.DriveStatus;
import app.coffer.control.UnlockRequest;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.vault.LockedVault;
import app.coffer.vault.SecondFactors;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How an existing vault is opened. */
final class KeyOptions {
    @Mixin
    PasswordOptions passwords;

    @Option(
            names = "--masterkey",
            paramLabel = "FILE",
            description = "A masterkey.cryptomator that is kept outside the vault folder.")
    @Nullable
    Path masterkey;

    KeyOptions() {
        this(new PasswordOptions());
    }

    /** For a command that has no {@code --masterkey}. */
    KeyOptions(PasswordOptions passwords) {
        this.passwords = passwords;
    }

    @Nullable
    Path masterkey() {
        return masterkey == null ? null : masterkey.toAbsolutePath();
    }

    /** From a flag or a variable, else from the keychain, else from the terminal; with its second factor. */
    Password password(Context context, VaultEntry entry) throws CofferException {
        var given = passwords.given(context.environment());
        if (given != null) {
            return SecondFactors.join(given, passwords.secondFactor());
        }
        var vault = LockedVault.readForRepair(entry.path(), masterkey());
        var saved = fromKeychain(context, entry, vault);
        return saved != null ? saved : typed(context, entry, vault);
    }

    /** With the sources of {@link #password}, but the daemon alone derives the key, where that is safe. */
    DriveStatus unlock(Context context, VaultEntry entry, UnlockRequest request) throws CofferException {
        var drives = context.drives();
        if (passwords.isGiven(context.environment()) || entry.selfDestructProof() != null) {
            try (var password = password(context, entry)) {
                return drives.unlock(request, password);
            }
        }
        var vault = LockedVault.readForRepair(entry.path(), masterkey());
        try (var saved = saved(context, entry)) {
            if (saved != null) {
                return drives.unlock(request, saved);
            }
        } catch (CofferException e) {
            explainStale(context, e);
        }
        try (var typed = ask(entry, vault)) {
            // Enter alone is no guess.
            return typed.isEmpty()
                    ? drives.unlock(request, typed)
                    : context.keys()
                            .guesses()
                            .attemptElsewhere(
                                    entry.path(),
                                    waiting(context),
                                    () -> drives.unlock(request, typed),
                                    () -> vault.check(typed));
        }
    }

    /** Like {@link #password}, but known to be right, so that nothing more is asked for in vain. */
    Password checkedPassword(Context context, VaultEntry entry) throws CofferException {
        var vault = LockedVault.read(entry.path(), masterkey());
        var password = password(context, entry);
        try {
            if (passwords.isGiven(context.environment())) {
                vault.check(password);
            }
            return password;
        } catch (CofferException e) {
            password.close();
            throw e;
        }
    }

    /** The key file that was given, unless this password opens the vault without it. */
    @Nullable
    Path neededSecondFactor(VaultEntry entry, Password password) throws CofferException {
        return password.hasSecondFactor()
                        && LockedVault.read(entry.path(), masterkey()).needsSecondFactor(password)
                ? passwords.secondFactor()
                : null;
    }

    private @Nullable Password saved(Context context, VaultEntry entry) throws CofferException {
        var saved = context.keys().saved().load(entry);
        if (saved == null) {
            if (entry.keychainId() != null) {
                context.terminal().say("The keychain is locked, or does not have the password.");
            }
            return null;
        }
        if (passwords.keyFile == null) {
            passwords.keyFile = entry.keyFile();
        }
        return SecondFactors.join(saved, passwords.secondFactor());
    }

    private @Nullable Password fromKeychain(Context context, VaultEntry entry, LockedVault vault)
            throws CofferException {
        var password = saved(context, entry);
        if (password == null) {
            return null;
        }
        try {
            vault.check(password);
            return password;
        } catch (CofferException e) {
            password.close();
            explainStale(context, e);
            return null;
        }
    }

    /** Any other failure than a wrong password goes on. */
    private static void explainStale(Context context, CofferException failure) throws CofferException {
        if (failure.reason() != Reason.WRONG_PASSWORD) {
            throw failure;
        }
        context.terminal()
                .say("The password in the keychain no longer opens the vault. 'coffer key remember' replaces it.");
    }

    private Password ask(VaultEntry entry, LockedVault vault) throws CofferException {
        vault.requireFactors(passwords.keyFile != null);
        return SecondFactors.join(
                PasswordOptions.prompt("Password for " + Terminal.escape(entry.name()) + ": "),
                passwords.secondFactor());
    }

    private static Consumer<Duration> waiting(Context context) {
        return delay -> context.terminal().say("Waiting " + delay.toSeconds() + " s, after several wrong passwords.");
    }

    private Password typed(Context context, VaultEntry entry, LockedVault vault) throws CofferException {
        var password = ask(entry, vault);
        try {
            // Enter alone is no guess; nor is a password for a key file that destroying would not reach.
            if (password.isEmpty() || (masterkey != null && entry.selfDestructProof() != null)) {
                vault.check(password);
            } else {
                context.keys().guesses().attempt(entry.path(), waiting(context), () -> vault.check(password));
            }
            return password;
        } catch (CofferException e) {
            password.close();
            throw e;
        }
    }
}

package app.coffer.cli;

import static java.util.Objects.requireNonNull;

import app.coffer.app.Guesses;
import app.coffer.app.VaultEntry;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.json.JsonObject;
import app.coffer.vault.LockedVault;
import app.coffer.vault.StoredKey;
import app.coffer.vault.VaultFolders;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "key",
        description = "Further passwords, key files, the keychain, and what wrong passwords do.",
        footer = "%nExample: coffer key add Family --label Sam",
        subcommands = {
            KeyCommand.Listing.class,
            KeyCommand.Add.class,
            KeyCommand.Remove.class,
            KeyCommand.Remember.class,
            KeyCommand.Forget.class,
            KeyCommand.SelfDestruct.class
        })
final class KeyCommand implements Subcommand {
    @Override
    public int run(Context context) throws CofferException {
        throw new CofferException(
                Reason.USAGE,
                "Say what to do: list, add, remove, remember, forget or self-destruct. See 'coffer key --help'.");
    }

    private static void done(Context context, VaultEntry entry, String message) throws CofferException {
        VaultReport.of(entry, context.drives()).print(context, message);
    }

    @Command(
            name = "list",
            description = "List a vault's passwords by label, and old backups of its key file.",
            footer = "%nExample: coffer key list Family")
    static final class Listing implements Subcommand {
        @Mixin
        VaultParameter vault = new VaultParameter();

        /** Taken and not used, so that a script can give every key command the same flags. */
        @Mixin
        PasswordOptions passwords = new PasswordOptions();

        @Override
        public int run(Context context) throws CofferException {
            var folder = vault.find(context).path();
            if (!VaultFolders.isVault(folder)) {
                LockedVault.requireVault(folder);
            }
            var keys = context.keys().ring(folder, null).list().stream()
                    .filter(key -> key.role() != StoredKey.Role.BACKUP)
                    .toList();
            var cipher = LockedVault.claimedCipher(folder);
            boolean ownCipher = cipher != null && !cipher.suitsCryptomator();
            if (context.json()) {
                context.terminal().json(keys.stream().map(Listing::toJson).toList());
            } else {
                context.terminal()
                        .table(keys.stream()
                                .map(key -> List.of(key.label(), describe(key, ownCipher)))
                                .toList());
            }
            context.terminal().flush();
            if (keys.stream().noneMatch(StoredKey::isLive)) {
                context.terminal().say("The vault folder holds no usable password. 'coffer recover' sets one.");
            } else if (LockedVault.isCofferOnly(folder)) {
                context.terminal().say("Only Coffer can open this vault.");
            }
            if (cipher != null && ownCipher) {
                context.terminal().say("Its files are encrypted with " + cipher.title() + ".");
            }
            return 0;
        }

        private static String describe(StoredKey key, boolean ownCipher) {
            var contents = key.contents();
            if (contents == null) {
                return "unusable: " + requireNonNull(key.fault()).getMessage();
            }
            return switch (key.role()) {
                        case FIRST -> ownCipher ? "password" : "password, also for Cryptomator";
                        case COPY -> "password, in a conflicted copy";
                        case FURTHER -> key.needsKeyFile() ? "password and key file" : "password";
                        case BACKUP, OLD_BACKUP -> "old backup, which an old password may open";
                    }
                    + " (" + contents.kdf().describe() + ")";
        }

        private static JsonObject toJson(StoredKey key) {
            var contents = key.contents();
            return new JsonObject()
                    .put("label", key.label())
                    .put("kind", key.role().name().toLowerCase(Locale.ROOT).replace('_', '-'))
                    .put("file", key.path())
                    .put("needsKeyFile", key.needsKeyFile())
                    .put("kdf", contents == null ? null : contents.kdf().name());
        }
    }

    @Command(
            name = "add",
            description = "Add a password, given one that the vault has.",
            footer = "%nExample: coffer key add Family --label Sam")
    static final class Add implements Subcommand {
        @Mixin
        VaultParameter vault = new VaultParameter();

        @Option(
                names = "--label",
                required = true,
                paramLabel = "LABEL",
                description = "What to call it. Whoever sees the vault folder can read this.")
        String label = "";

        @Mixin
        KeyOptions keys = new KeyOptions();

        @Mixin
        NewKeyOptions next = new NewKeyOptions();

        @Override
        public int run(Context context) throws CofferException {
            next.check();
            var entry = vault.find(context);
            context.keys().ring(entry.path(), keys.masterkey()).checkLabel(label);
            try (var old = keys.checkedPassword(context, entry);
                    var fresh = next.read(context, entry.path(), old, keys.neededSecondFactor(entry, old))) {
                context.keys().add(entry.path(), old, label, fresh);
                done(context, entry, "Added the password " + label + " to " + entry.name() + ".");
                if (fresh.keyFile() != null) {
                    NewKeyOptions.explainKeyFile(context, entry.path());
                }
            }
            return 0;
        }
    }

    @Command(
            name = "remove",
            description = "Remove a password or an old backup, given any password of the vault.",
            footer = "%nExample: coffer key remove Family Sam")
    static final class Remove implements Subcommand {
        @Mixin
        VaultParameter vault = new VaultParameter();

        @Parameters(index = "1", paramLabel = "LABEL", description = "As 'coffer key list' shows it.")
        String label = "";

        @Mixin
        KeyOptions keys = new KeyOptions();

        @Override
        public int run(Context context) throws CofferException {
            var entry = vault.find(context);
            LockedVault.read(entry.path(), keys.masterkey());
            try (var password = keys.password(context, entry)) {
                context.keys().remove(entry.path(), keys.masterkey(), password, label);
            }
            done(context, entry, "Removed " + label + " from " + entry.name() + ".");
            if (LockedVault.isCofferOnly(entry.path())) {
                context.terminal().say(NewKeyOptions.COFFER_ONLY);
            }
            context.terminal().say(NewKeyOptions.HISTORY);
            context.terminal().say(NewKeyOptions.ONLY_REKEY);
            return 0;
        }
    }

    @Command(
            name = "remember",
            description = "Save a password in the system's keychain.",
            footer = "%nExample: coffer key remember Taxes")
    static final class Remember implements Subcommand {
        @Mixin
        VaultParameter vault = new VaultParameter();

        @Mixin
        KeyOptions keys = new KeyOptions();

        @Override
        public int run(Context context) throws CofferException {
            var entry = vault.find(context);
            try (var password = keys.checkedPassword(context, entry)) {
                context.keys().saved().save(entry.path(), password, keys.neededSecondFactor(entry, password));
            }
            done(
                    context,
                    entry,
                    "Saved the password of " + entry.name() + ". Whoever can use your login can now unlock it.");
            return 0;
        }
    }

    @Command(
            name = "forget",
            description = "Remove a password from the system's keychain.",
            footer = "%nExample: coffer key forget Taxes")
    static final class Forget implements Subcommand {
        @Mixin
        VaultParameter vault = new VaultParameter();

        @Override
        public int run(Context context) throws CofferException {
            var entry = vault.find(context);
            context.keys().saved().forget(entry.path());
            done(context, entry, "The keychain has no password for " + entry.name() + ".");
            return 0;
        }
    }

    @Command(
            name = "self-destruct",
            description =
                    "Let ten wrong passwords in a row, typed on this computer, destroy the keys. It takes the recovery key.",
            footer = "%nExample: coffer key self-destruct Diary --recovery-key-file key.txt")
    static final class SelfDestruct implements Subcommand {
        @Mixin
        VaultParameter vault = new VaultParameter();

        @Option(names = "--off", description = "Turn it off.")
        boolean off;

        @Mixin
        RecoveryKeyOptions recovery = new RecoveryKeyOptions();

        @Override
        public int run(Context context) throws CofferException {
            var entry = vault.find(context);
            LockedVault.requireVault(entry.path());
            if (off) {
                context.keys().guesses().disarm(entry.path());
                done(context, entry, "Wrong passwords destroy nothing in " + entry.name() + ".");
                return 0;
            }
            context.keys().guesses().requireUnsynced(entry.path());
            try (var keys = recovery.read(context, entry.path())) {
                context.keys().armSelfDestruct(entry.path(), keys);
            }
            done(
                    context,
                    entry,
                    Guesses.FATAL + " wrong passwords in a row will destroy the keys of " + entry.name() + ". "
                            + DestroyKeysCommand.NO_BAR);
            return 0;
        }
    }
}

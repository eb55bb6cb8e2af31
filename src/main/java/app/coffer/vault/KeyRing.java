package app.coffer.vault;

import app.coffer.crypto.MasterKeys;
import app.coffer.crypto.Password;
import app.coffer.crypto.RecoveryKey;
import app.coffer.failure.CofferException;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.format.ConfigurationFile;
import app.coffer.format.Kdf;
import app.coffer.format.KdfChoice;
import app.coffer.format.KeyFile;
import app.coffer.format.Layout;
import app.coffer.storage.StoredFolder;
import app.coffer.vault.StoredKey.Role;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes the passwords of one vault, and touches nothing under {@code d/}. Every change makes the new key file durable
 * before it removes an old one, so the old secret or the new opens the vault at each step. The caller sees to it that
 * only one change runs at a time.
 */
public final class KeyRing {
    private final Path folder;
    private final @Nullable Path external;
    private final UnaryOperator<StoredFolder> storage;
    private final SecureRandom random;

    private interface Edit {
        void on(StoredFolder root, KeyFolder files) throws CofferException, FsException;
    }

    private interface Work<T> {
        T on(StoredFolder root, KeyFolder files) throws CofferException, FsException;
    }

    /** {@code external} is a key file that is kept outside the vault folder. With {@code storage}, a test wraps the disk. */
    public KeyRing(Path folder, @Nullable Path external, UnaryOperator<StoredFolder> storage, SecureRandom random) {
        this.folder = folder;
        this.external = external;
        this.storage = storage;
        this.random = random;
    }

    /** It needs no password. */
    public List<StoredKey> list() throws CofferException {
        return work("read", (_, files) -> files.all());
    }

    /** Whether there are passwords, and none that another app can use. */
    static boolean noneSuitsCryptomator(List<StoredKey> keys) {
        var live = keys.stream().filter(StoredKey::isLive).toList();
        return !live.isEmpty() && live.stream().noneMatch(key -> key.sound().suitsCryptomator());
    }

    /** Replaces the password that was given, wherever it is stored. Without a {@code kdf} it keeps its own. */
    public void change(Password old, Password fresh, @Nullable KdfChoice kdf) throws CofferException {
        NewVault.checkPassword(fresh);
        try (var opened = LockedVault.read(folder, external).open(old)) {
            var keys = opened.keys();
            var was = opened.by();
            var file = new KeyFile(
                    keys,
                    fresh,
                    chosen(kdf, was.sound().kdf()),
                    was.sound().label(),
                    was.sound().version(),
                    random);
            if (external != null) {
                ExternalKeyFile.replace(external, file, storage, random);
                return;
            }
            edit("change", (_, files) -> {
                var before = files.all();
                var stale = new ArrayList<>(StaleKeys.outdated(before, old, fresh, was));
                // The first file is not taken from another password, and not made where it is kept elsewhere.
                boolean first = file.suitsCryptomator()
                        && (was.role() == Role.FIRST
                                || (StaleKeys.firstOf(before) == null
                                        && (was.role() == Role.COPY
                                                || !was.sound().suitsCryptomator())));
                var name = was.role() == Role.FURTHER ? was.name() : null;
                if (first) {
                    files.writeFirst(file, true, random);
                    stale.removeIf(key -> key.role() == Role.FIRST);
                } else {
                    files.writeFurther(file, name, keys, random);
                    stale.removeIf(
                            key -> key.role() == Role.FURTHER && key.name().equals(name));
                }
                StaleKeys.retire(files, stale, keys, random);
            });
        }
    }

    private static Kdf chosen(@Nullable KdfChoice choice, Kdf present) throws CofferException {
        return choice == null ? present : choice.insteadOf(present);
    }

    /** A password with a key file replaces the same password without one, which would make the key file pointless. */
    public void add(Password existing, String label, Password fresh, @Nullable KdfChoice kdf) throws CofferException {
        NewVault.checkPassword(fresh);
        var name = checkLabel(label);
        try (var opened = LockedVault.read(folder, null).open(existing)) {
            var like = opened.by().sound();
            var file = new KeyFile(opened.keys(), fresh, chosen(kdf, like.kdf()), name, like.version(), random);
            edit("add to", (_, files) -> {
                var before = files.all();
                var stale = StaleKeys.outdated(before, null, fresh, null);
                if (file.suitsCryptomator() && StaleKeys.firstOf(before) == null && noneSuitsCryptomator(before)) {
                    files.writeFirst(file, true, random);
                } else {
                    files.writeFurther(file, null, opened.keys(), random);
                }
                StaleKeys.retire(files, stale, opened.keys(), random);
            });
        }
    }

    /** Fails unless a password could be added under that label, and returns it as it would be stored. */
    public String checkLabel(String label) throws CofferException {
        if (external != null) {
            throw ExternalKeyFile.refusal();
        }
        var name = Normalizer.normalize(label.strip(), Normalizer.Form.NFC);
        if (name.isEmpty()
                || name.length() > KeyFile.LONGEST_LABEL
                || name.chars().anyMatch(Character::isISOControl)) {
            throw new CofferException(
                    Reason.USAGE,
                    "A label is one line of 1 to " + KeyFile.LONGEST_LABEL + " characters. Choose another.");
        }
        var all = list();
        if (!labelled(all, name).isEmpty()) {
            throw new CofferException(Reason.FAILED, "A password has the label " + name + " already. Choose another.");
        }
        if (all.stream().filter(key -> key.role() == Role.FURTHER).count() >= KeyFolder.MOST_FURTHER - 1) {
            throw new CofferException(
                    Reason.FAILED, "This vault has as many passwords as it can have. Remove one first.");
        }
        return name;
    }

    /** Takes a label, or the name of a file where labels do not tell two apart. Any of the vault's passwords will do. */
    public void remove(Password password, String label) throws CofferException {
        if (external != null) {
            throw ExternalKeyFile.refusal();
        }
        try (var opened = LockedVault.read(folder, null).open(password)) {
            edit("change", (_, files) -> {
                var all = files.all();
                var gone = labelled(all, label);
                if (gone.isEmpty()) {
                    throw new CofferException(
                            Reason.FAILED,
                            "No password has the label " + label + ". 'coffer key list' shows the labels.");
                }
                if (gone.size() > 1) {
                    throw new CofferException(
                            Reason.FAILED,
                            "Several passwords have the label " + label
                                    + ". Name the file of the one that you mean, such as "
                                    + gone.getLast().path() + ".");
                }
                if (all.stream()
                        .noneMatch(key -> !gone.contains(key)
                                && key.isLive()
                                && key.sound().belongsTo(opened.keys()))) {
                    throw new CofferException(
                            Reason.FAILED,
                            "That is the vault's last password, so it stays. Add another first, or change it.");
                }
                StaleKeys.retire(files, gone, opened.keys(), random);
            });
        }
    }

    private static List<StoredKey> labelled(List<StoredKey> all, String label) {
        var wanted = Normalizer.normalize(label, Normalizer.Form.NFC);
        return all.stream()
                .filter(key -> key.label().equals(wanted) || key.path().equals(wanted))
                .toList();
    }

    public String recoveryKey(Password password) throws CofferException {
        try (var opened = LockedVault.read(folder, external).open(password)) {
            return RecoveryKey.of(opened.keys());
        }
    }

    /**
     * Fails unless these are this vault's keys, and writes nothing. Returns a folder, from the vault's, that only a vault
     * with these keys has.
     */
    public String requireOwn(MasterKeys keys) throws CofferException {
        return work("read", (root, _) -> {
            if (root.stat(Layout.DATA_FOLDER) == null) {
                throw new CofferException(
                        Reason.NOT_A_VAULT,
                        folder + " is not a vault: it has no folder " + Layout.DATA_FOLDER
                                + ". Choose the folder that holds it.");
            }
            var repair = new ConfigurationRepair(root, keys, random);
            if (!repair.keysFit()) {
                throw new CofferException(
                        Reason.WRONG_PASSWORD,
                        "The recovery key is typed correctly, but belongs to another vault. Nothing was changed.");
            }
            return repair.rootFolder();
        });
    }

    /** Sets the first password, and brings back the configuration if need be. Further passwords stay. */
    public void recover(MasterKeys keys, Password fresh, @Nullable KdfChoice kdf) throws CofferException {
        NewVault.checkPassword(fresh);
        requireOwn(keys);
        edit("restore", (root, usual) -> {
            var own = usual.all().stream()
                    .filter(key -> key.contents() != null && key.sound().belongsTo(keys))
                    .map(StoredKey::sound)
                    .findFirst();
            boolean format7 = root.stat(Layout.CONFIGURATION_FILE) == null
                    && own.filter(key -> key.version() == LockedVault.FORMAT_7).isPresent();
            var present = own.isPresent() ? own.get().kdf() : Kdf.scrypt(KeyFile.DEFAULT_COST);
            var file = new KeyFile(
                    keys,
                    fresh,
                    chosen(kdf, present),
                    KeyFile.FIRST_LABEL,
                    format7 ? LockedVault.FORMAT_7 : KeyFile.WITH_CONFIGURATION,
                    random);
            var files = usual;
            if (!format7) {
                var repair = new ConfigurationRepair(root, keys, random);
                var configuration = repair.find();
                repair.restore(configuration);
                files = new KeyFolder(
                        root, ConfigurationFile.parse(configuration).keyFileName());
            }
            var before = files.all();
            var stale = new ArrayList<>(StaleKeys.outdated(before, null, fresh, null));
            before.stream()
                    .filter(key -> key.role() != Role.FURTHER || key.label().equals(KeyFile.FIRST_LABEL))
                    .forEach(stale::add);
            if (file.suitsCryptomator()) {
                files.writeFirst(file, true, random);
                stale.removeIf(key -> key.role() == Role.FIRST || key.isBackup());
            } else {
                files.writeFurther(file, null, keys, random);
            }
            StaleKeys.retire(files, stale, keys, random);
        });
    }

    /** Overwrites and removes every wrapped key in the vault folder, and returns how many files there were. */
    public int destroy() throws CofferException {
        return work("destroy", (_, files) -> {
            var all = files.all();
            files.removeLeftovers();
            files.remove(all, true);
            return all.size();
        });
    }

    private void edit(String verb, Edit edit) throws CofferException {
        work(verb, (root, files) -> {
            edit.on(root, files);
            return true;
        });
    }

    private <T> T work(String verb, Work<T> work) throws CofferException {
        try (var root = storage.apply(LockedVault.openFolder(folder))) {
            return work.on(root, new KeyFolder(root, LockedVault.keyFileNameIn(root)));
        } catch (FsException e) {
            throw CofferException.couldNot(verb + " the keys of " + folder, e);
        }
    }
}

package app.coffer.vault;

import static java.util.Objects.requireNonNull;

import app.coffer.crypto.CipherCombo;
import app.coffer.crypto.MasterKeys;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.format.Configuration;
import app.coffer.format.ConfigurationFile;
import app.coffer.format.Kdf;
import app.coffer.format.KeyFile;
import app.coffer.format.Layout;
import app.coffer.storage.StoredFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A vault whose key and configuration files have been read. All that can be refused without a password has been. */
public final class LockedVault {
    static final int FORMAT_7 = 7;

    private final Path folder;
    private final List<StoredKey> keyFiles;
    private final @Nullable ConfigurationFile configurationFile;
    private final boolean repairing;

    /** The master keys, and the file that gave them. */
    record Opened(MasterKeys keys, StoredKey by) implements AutoCloseable {
        @Override
        public void close() {
            keys.close();
        }
    }

    private LockedVault(
            Path folder, List<StoredKey> keyFiles, @Nullable ConfigurationFile configurationFile, boolean repairing) {
        this.folder = folder;
        this.keyFiles = keyFiles;
        this.configurationFile = configurationFile;
        this.repairing = repairing;
    }

    /** Takes the key files from the vault folder, unless an external one is given. */
    public static LockedVault read(Path folder, @Nullable Path externalKeyFile) throws CofferException {
        return read(folder, externalKeyFile, false);
    }

    /** Makes do without a sound configuration file, for {@link OpenVault#mendConfiguration} to follow. */
    public static LockedVault readForRepair(Path folder, @Nullable Path externalKeyFile) throws CofferException {
        return read(folder, externalKeyFile, true);
    }

    private static LockedVault read(Path folder, @Nullable Path externalKeyFile, boolean repairing)
            throws CofferException {
        try (var root = openFolder(folder)) {
            var configuration = configurationIn(root, repairing);
            var keyName = configuration == null ? Layout.KEY_FILE : configuration.keyFileName();
            var all = externalKeyFile != null
                    ? List.of(ExternalKeyFile.read(externalKeyFile))
                    : new KeyFolder(root, keyName).current();
            if (all.isEmpty()) {
                throw notAVault(
                        configuration == null && !Files.isDirectory(folder.resolve(Layout.DATA_FOLDER))
                                ? folder + " is not a vault: it has no " + Layout.CONFIGURATION_FILE
                                        + ". Choose the folder that holds that file, or create a new vault."
                                : "The key file " + keyName + " is missing from " + folder + ". Wait for your sync "
                                        + "client, restore it from its .bkup file, name it with --masterkey, or use the recovery key.");
            }
            var sound = all.stream()
                    .filter(StoredKey::isLive)
                    .findFirst()
                    .orElseThrow(() -> requireNonNull(all.getFirst().fault()));
            int version = sound.sound().version();
            if (configuration == null && version < FORMAT_7) {
                throw ConfigurationFile.tooOld(version);
            }
            if (configuration == null && version > FORMAT_7 && !repairing) {
                throw notAVault(Layout.CONFIGURATION_FILE + " is missing from " + folder
                        + ". Wait for your sync client to finish, or have 'coffer check --repair' restore it.");
            }
            return new LockedVault(folder, all, configuration, repairing);
        }
    }

    private static @Nullable ConfigurationFile configurationIn(StoredFolder root, boolean mayBeDamaged)
            throws CofferException {
        var versions = new VaultFiles(root).versionsOf(Layout.CONFIGURATION_FILE, ConfigurationFile.MAX_BYTES);
        if (versions.isEmpty()) {
            return null;
        }
        return mayBeDamaged
                ? ConfigurationFile.parseUnlessDamaged(versions.getFirst())
                : ConfigurationFile.parse(versions.getFirst());
    }

    static String keyFileNameIn(StoredFolder root) throws CofferException {
        var configuration = configurationIn(root, true);
        return configuration == null ? Layout.KEY_FILE : configuration.keyFileName();
    }

    /** Fails unless the folder holds a vault of a kind that Coffer opens. Its key file may be kept elsewhere. */
    public static void requireVault(Path folder) throws CofferException {
        try (var root = openFolder(folder)) {
            if (configurationIn(root, false) != null) {
                return;
            }
        }
        read(folder, null);
    }

    /** The cipher that a vault says it has, to be shown. Null if it has no sound configuration file. */
    public static @Nullable CipherCombo claimedCipher(Path folder) throws CofferException {
        try (var root = openFolder(folder)) {
            var configuration = configurationIn(root, true);
            return configuration == null ? null : configuration.claimedCipher();
        }
    }

    /** Whether its cipher, or every one of its passwords, keeps other apps out. It needs no password. */
    public static boolean isCofferOnly(Path folder) throws CofferException {
        var cipher = claimedCipher(folder);
        try (var root = openFolder(folder)) {
            return (cipher != null && !cipher.suitsCryptomator())
                    || KeyRing.noneSuitsCryptomator(new KeyFolder(root, keyFileNameIn(root)).current());
        }
    }

    /** The files that open it, the first of them first. */
    List<StoredKey> liveKeys() {
        return keyFiles.stream().filter(StoredKey::isLive).toList();
    }

    /** Fails if no password would do without a key file, so that a right one is not taken for a wrong guess. */
    public void requireFactors(boolean hasKeyFile) throws CofferException {
        if (!hasKeyFile && liveKeys().stream().allMatch(StoredKey::needsKeyFile)) {
            throw new CofferException(
                    Reason.WRONG_PASSWORD,
                    "This vault needs its key file as well as the password. Name it with --key-file.");
        }
    }

    /** Fails unless the password opens the vault. Returns how it is derived. */
    public Kdf check(Password password) throws CofferException {
        try (var opened = open(password)) {
            return opened.by().sound().kdf();
        }
    }

    /** Whether this password's second factor is needed, or was given in vain. */
    public boolean needsSecondFactor(Password password) throws CofferException {
        try (var opened = open(password)) {
            return opened.by().needsKeyFile();
        }
    }

    public OpenVault unlock(Password password, SecureRandom random, Clock clock) throws CofferException {
        return unlock(password, UnaryOperator.identity(), random, clock);
    }

    /** With {@code storage}, a test wraps or replaces the disk under the vault. */
    public OpenVault unlock(Password password, UnaryOperator<StoredFolder> storage, SecureRandom random, Clock clock)
            throws CofferException {
        var opened = open(password);
        try {
            var configuration = configuration(opened, random);
            return OpenVault.of(folder, storage.apply(openFolder(folder)), opened.keys(), configuration, random, clock);
        } catch (CofferException e) {
            opened.close();
            throw e;
        }
    }

    /** Conflicted copies count: when two machines change the password at once, neither is locked out. */
    Opened open(Password password) throws CofferException {
        requireFactors(password.hasSecondFactor());
        CofferException failure = null;
        // With a key file given, those that need one are the likelier.
        for (var file : liveKeys().stream()
                .sorted(Comparator.comparing(key -> !key.needsKeyFile()))
                .toList()) {
            try {
                return verified(new Opened(file.sound().unlock(password), file));
            } catch (CofferException e) {
                if (failure == null && e.reason() != Reason.WRONG_PASSWORD) {
                    failure = e;
                }
            }
        }
        throw failure != null ? failure : wrong(password);
    }

    private CofferException wrong(Password password) {
        var unusable = keyFiles.stream()
                .filter(key -> key.fault() != null && key.role() != StoredKey.Role.COPY)
                .findFirst();
        if (unusable.isPresent()) {
            return notAVault("The password opens none of the key files that can be read. "
                    + requireNonNull(unusable.get().fault()).getMessage());
        }
        if (keyFiles.stream().noneMatch(StoredKey::needsKeyFile)) {
            return KeyFile.wrongPassword();
        }
        return new CofferException(
                Reason.WRONG_PASSWORD,
                password.hasSecondFactor()
                        ? "Wrong password or key file. Check both and try again."
                        : "Wrong password, or one that needs its key file. Check both and try again.");
    }

    private Opened verified(Opened opened) throws CofferException {
        try {
            if (configurationFile == null) {
                opened.by().sound().verifyVersion(opened.keys());
            } else if (!repairing) {
                configurationFile.verify(opened.keys());
            }
            return opened;
        } catch (CofferException e) {
            opened.close();
            throw e;
        }
    }

    private Configuration configuration(Opened opened, SecureRandom random) throws CofferException {
        var keys = opened.keys();
        if (configurationFile != null && configurationFile.isSignedBy(keys)) {
            return configurationFile.verify(keys);
        }
        if (!repairing || (configurationFile == null && opened.by().sound().version() == FORMAT_7)) {
            return Configuration.FORMAT_7;
        }
        try (var root = openFolder(folder)) {
            var repair = new ConfigurationRepair(root, keys, random);
            if (!repair.keysFit()) {
                throw notAVault(
                        "The password is right, but the key file belongs to another vault. Put back this vault's, or use the recovery key.");
            }
            return ConfigurationFile.parse(repair.find()).verify(keys);
        } catch (FsException e) {
            throw CofferException.couldNot("read " + folder, e);
        }
    }

    static StoredFolder openFolder(Path folder) throws CofferException {
        try {
            return StoredFolder.open(folder);
        } catch (FsException e) {
            throw switch (e.errno()) {
                case NOT_FOUND ->
                    new CofferException(
                            Reason.MISSING,
                            "There is no folder " + folder + ". Check the spelling, and that its disk is plugged in.");
                case NOT_A_FOLDER -> notAVault(folder + " is a file, not a vault. Choose the vault's folder.");
                default -> CofferException.couldNot("open " + folder, e);
            };
        }
    }

    private static CofferException notAVault(String message) {
        return new CofferException(Reason.NOT_A_VAULT, message);
    }
}

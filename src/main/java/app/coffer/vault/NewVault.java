package app.coffer.vault;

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
import app.coffer.sync.ClientFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates vaults. The configuration file comes last, so a folder is a vault only once it is complete. */
public final class NewVault {

    private final SecureRandom random;
    private final Clock clock;

    /**
     * @param first the one that Cryptomator opens, if there is to be one
     * @param further by their files' names
     */
    record KeyFiles(@Nullable KeyFile first, Map<String, KeyFile> further) {}

    public NewVault(SecureRandom random, Clock clock) {
        this.random = random;
        this.clock = clock;
    }

    /** Fails unless a vault could be made at this real path. It is quick, so it comes before asking for a password. */
    public static void checkPlace(Path folder) throws CofferException {
        var enclosing = VaultFolders.enclosing(folder);
        if (enclosing != null) {
            throw new CofferException(
                    Reason.FAILED,
                    enclosing.equals(folder)
                            ? folder + " is a vault already. Unlock it, or choose another folder."
                            : folder + " lies inside the vault folder " + enclosing + ". Choose a place outside it.");
        }
        if (!Files.exists(folder)) {
            return;
        }
        try (var children = Files.list(folder)) {
            if (children.anyMatch(child -> !isHarmless(String.valueOf(child.getFileName())))) {
                throw new CofferException(
                        Reason.FAILED,
                        folder + " is not empty. Create the vault in a new or empty folder, then copy your files in.");
            }
        } catch (IOException e) {
            throw CofferException.couldNot("create a vault in " + folder, e);
        }
    }

    public static void checkPassword(Password password) throws CofferException {
        if (password.isEmpty()) {
            throw new CofferException(Reason.USAGE, "The password is empty. Choose one that only you know.");
        }
    }

    /** What a disk or a sync client puts into an empty folder by itself. */
    private static boolean isHarmless(String name) {
        return ClientFiles.isLitter(name) || name.equals("lost+found") || name.equals(".stfolder");
    }

    /** The cost is scrypt's, as a power of two. */
    public void create(Path folder, Password password, int kdfCost, Configuration configuration)
            throws CofferException {
        create(folder, password, Kdf.scrypt(kdfCost), configuration);
    }

    /** With a second factor, or a key derivation that Cryptomator lacks, it makes a vault that only Coffer opens. */
    public void create(Path folder, Password password, Kdf kdf, Configuration configuration) throws CofferException {
        checkPassword(password);
        checkPlace(folder);
        try (var keys = MasterKeys.generate(random)) {
            var keyFile = new KeyFile(keys, password, kdf, KeyFile.FIRST_LABEL, KeyFile.WITH_CONFIGURATION, random);
            var keyFiles = keyFile.suitsCryptomator()
                    ? new KeyFiles(keyFile, Map.of())
                    : new KeyFiles(null, Map.of(KeyFolder.newName(random), keyFile));
            create(folder, keys, keyFiles, configuration);
        }
    }

    /** Wipes the keys. */
    void create(Path folder, MasterKeys keys, KeyFiles keyFiles, Configuration configuration) throws CofferException {
        try (var root = StoredFolder.open(Files.createDirectories(folder))) {
            // Making d/ claims the folder: of two that create a vault here at once, only one gets further.
            root.createFolder(Layout.DATA_FOLDER, Layout.FOLDER_MODE);
            fill(folder, root, keys, keyFiles, configuration);
        } catch (IOException e) {
            throw CofferException.couldNot("create a vault in " + folder, e);
        }
    }

    private void fill(Path folder, StoredFolder root, MasterKeys keys, KeyFiles keyFiles, Configuration configuration)
            throws IOException {
        var configurationFile = ConfigurationFile.write(configuration, keys, random);
        var files = new LinkedHashMap<String, byte[]>();
        if (keyFiles.first != null) {
            var bytes = keyFiles.first.cryptomatorForm();
            files.put(Layout.backupName(Layout.KEY_FILE, bytes), bytes);
            files.put(Layout.KEY_FILE, bytes);
        }
        files.put(Layout.backupName(Layout.CONFIGURATION_FILE, configurationFile), configurationFile);
        files.put(Layout.CONFIGURATION_FILE, configurationFile);
        try (var vault =
                new OpenVault(folder, root.openFolder(StoredFolder.SELF), keys, configuration, random, clock)) {
            vault.createRoot();
            for (var further : keyFiles.further.entrySet()) {
                new KeyFolder(root, Layout.KEY_FILE).writeFurther(further.getValue(), further.getKey(), keys, random);
            }
            for (var file : files.entrySet()) {
                int mode = file.getKey().startsWith(Layout.KEY_FILE) ? KeyFolder.MODE : Layout.FILE_MODE;
                root.writeNew(file.getKey(), file.getValue(), mode, true);
            }
            root.sync();
        } catch (FsException e) {
            undo(folder, files.keySet());
            throw e;
        }
    }

    /** Leaves the folder empty again, so that the next try is not refused. */
    private static void undo(Path folder, Set<String> files) throws IOException {
        for (var name : files) {
            Files.deleteIfExists(folder.resolve(name));
        }
        for (var top : List.of(folder.resolve(Layout.DATA_FOLDER), folder.resolve(Layout.OWN_FOLDER))) {
            try (var made = Files.exists(top) ? Files.walk(top) : Stream.<Path>empty()) {
                for (var path : made.toList().reversed()) {
                    Files.delete(path);
                }
            }
        }
    }
}

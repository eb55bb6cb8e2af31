package app.coffer.vault;

import static java.util.Objects.requireNonNull;

import app.coffer.crypto.AesSiv;
import app.coffer.crypto.MasterKeys;
import app.coffer.crypto.Password;
import app.coffer.crypto.ReverseCipher;
import app.coffer.failure.CofferException;
import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.format.Configuration;
import app.coffer.format.ConfigurationFile;
import app.coffer.format.Kdf;
import app.coffer.format.KeyFile;
import app.coffer.format.Layout;
import app.coffer.format.NameCodec;
import app.coffer.fs.Access;
import app.coffer.fs.Name;
import app.coffer.fs.reverse.ReverseOptions;
import app.coffer.fs.reverse.ReverseTree;
import app.coffer.json.Json;
import app.coffer.json.JsonObject;
import app.coffer.platform.AtomicFiles;
import app.coffer.storage.StoredFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A plain folder with the keys of its encrypted view. They lie in it as an empty vault, so that every command for a
 * vault's passwords works on them, beside a file that gives the version of the view's construction.
 */
public final class ReverseFolder {
    private static final String KEYS = ".coffer-reverse";
    private static final String VERSION_FILE = "reverse.json";
    private static final int VERSION = 1;

    private ReverseFolder() {}

    public static Path keysOf(Path folder) {
        return folder.resolve(KEYS);
    }

    /** The plain folder whose keys these are. */
    public static Path folderOf(OpenVault keys) {
        return requireNonNull(keys.folder().getParent());
    }

    public static boolean isKeys(Path vault) {
        return vault.endsWith(KEYS);
    }

    public static boolean hasKeys(Path folder) {
        return VaultFolders.isVault(keysOf(folder));
    }

    /** It is quick, so it comes before asking for a password. */
    public static void checkNew(Path folder) throws CofferException {
        LockedVault.openFolder(folder).close();
        if (hasKeys(folder)) {
            throw new CofferException(
                    Reason.FAILED,
                    folder + " has its keys already, and new ones would not fit its backups. 'coffer passwd "
                            + keysOf(folder) + "' changes the password.");
        }
        if (VaultFolders.enclosing(folder) != null) {
            throw new CofferException(
                    Reason.FAILED, folder + " is encrypted already, as a vault or a part of one. Copy it as it is.");
        }
        NewVault.checkPlace(keysOf(folder));
    }

    public static void create(NewVault newVault, Path folder, Password password, Kdf kdf) throws CofferException {
        checkNew(folder);
        newVault.create(keysOf(folder), password, kdf, Configuration.DEFAULT);
        writeVersion(folder);
    }

    /** Gives a folder that was restored from a copy the keys of that copy, so that its backups go on there. */
    public static void createFrom(NewVault newVault, Path folder, Path copy, Password password) throws CofferException {
        checkNew(folder);
        var locked = LockedVault.read(copy, null);
        try (var opened = locked.open(password)) {
            // With an ordinary vault's keys, the next backup would take that vault for its copy and overwrite it.
            if (!hasUsualConfiguration(opened.keys(), copy) || !cameFromAView(opened.keys(), copy, folder)) {
                throw new CofferException(
                        Reason.FAILED,
                        copy
                                + " is a vault, but no copy of a plain folder's view. Name such a copy, or make new keys.");
            }
            var passwords = locked.liveKeys().stream()
                    .filter(key -> key.equals(opened.by()) || key.sound().belongsTo(opened.keys()))
                    .toList();
            var first = opened.by().role() == StoredKey.Role.COPY ? opened.by() : passwords.getFirst();
            // Each keeps its name, so that a new password replaces the old one in the copy too.
            var further = new TreeMap<String, KeyFile>();
            passwords.stream()
                    .filter(key -> key.role() == StoredKey.Role.FURTHER)
                    .forEach(key -> further.put(key.name(), key.sound()));
            newVault.create(
                    keysOf(folder),
                    opened.keys(),
                    new NewVault.KeyFiles(first.role() == StoredKey.Role.FURTHER ? null : first.sound(), further),
                    Configuration.DEFAULT);
        } catch (IOException e) {
            throw CofferException.couldNot("read " + copy, e);
        }
        writeVersion(folder);
    }

    /** Nothing in a view is random, so its root's ID file has the same bytes in every copy, and in no other vault. */
    private static boolean cameFromAView(MasterKeys keys, Path copy, Path folder) throws CofferException, IOException {
        try (var view = view(keys, folder, ReverseOptions.ALL)) {
            var id = view.lookup(view.topContent().node(), Name.of(Layout.OWN_ID_FILE));
            var expected = new byte[(int) id.attributes().size()];
            try (var handle = view.open(id.node(), Access.READ, false)) {
                handle.read(0, ByteBuffer.wrap(expected));
            }
            var stored = Path.of(copy + String.valueOf(view.pathOf(id.node())));
            return Files.isRegularFile(stored)
                    && Files.size(stored) == expected.length
                    && Arrays.equals(expected, Files.readAllBytes(stored));
        }
    }

    private static void writeVersion(Path folder) throws CofferException {
        try {
            AtomicFiles.write(
                    keysOf(folder).resolve(VERSION_FILE), Json.write(new JsonObject().put("version", VERSION)));
        } catch (IOException e) {
            throw CofferException.couldNot("write to " + keysOf(folder), e);
        }
    }

    /** The keys, still locked. */
    public static LockedVault read(Path folder) throws CofferException {
        LockedVault.openFolder(folder).close();
        if (!hasKeys(folder)) {
            throw new CofferException(
                    Reason.NOT_A_VAULT,
                    folder
                            + " has no keys for an encrypted view. Check that its disk is plugged in, or run 'coffer reverse init' on it.");
        }
        try (var keys = StoredFolder.open(keysOf(folder))) {
            // Key files that were put back from a backup come without it.
            long version = keys.stat(VERSION_FILE) == null
                    ? 1
                    : Json.readObject(keys.readAll(VERSION_FILE, KeyFile.MAX_BYTES))
                            .number("version");
            if (version > VERSION) {
                throw new CofferException(
                        Reason.NOT_A_VAULT,
                        "The view of " + folder + " is of version " + version + ", which needs a newer Coffer.");
            }
        } catch (IOException e) {
            throw CofferException.couldNot("read " + keysOf(folder).resolve(VERSION_FILE), e);
        }
        return LockedVault.read(keysOf(folder), null);
    }

    /** A view that held itself would have no end. */
    public static void requireApart(Path folder, Path other, String role) throws CofferException {
        if (other.startsWith(folder) || folder.startsWith(other)) {
            throw new CofferException(
                    Reason.USAGE,
                    "The " + role + " " + other + (other.startsWith(folder) ? " lies in " : " holds ") + folder
                            + ". Choose a place outside it.");
        }
    }

    /** Good for as long as the keys are open. */
    public static ReverseTree view(OpenVault keys, ReverseOptions options) throws CofferException {
        if (!hasUsualConfiguration(keys.keys(), keys.folder())) {
            throw new CofferException(
                    Reason.NOT_A_VAULT,
                    keys.folder() + " was not made by 'coffer reverse init'. Move it away, and run that.");
        }
        return view(keys.keys(), folderOf(keys), options);
    }

    private static ReverseTree view(MasterKeys keys, Path folder, ReverseOptions options) throws CofferException {
        try {
            var names = new NameCodec(new AesSiv(keys), Configuration.DEFAULT.shorteningThreshold());
            return new ReverseTree(folder, KEYS, options, names, new ReverseCipher(keys));
        } catch (FsException e) {
            throw CofferException.couldNot("read " + folder, e);
        }
    }

    private static boolean hasUsualConfiguration(MasterKeys keys, Path vault) throws CofferException {
        return signedConfiguration(keys, vault).equals(Optional.of(Configuration.DEFAULT));
    }

    /** Whether a vault folder has these master keys. */
    public static boolean isCopy(OpenVault keys, Path vault) throws CofferException {
        return signedConfiguration(keys.keys(), vault).isPresent();
    }

    private static Optional<Configuration> signedConfiguration(MasterKeys keys, Path vault) throws CofferException {
        try (var root = StoredFolder.open(vault)) {
            var file = ConfigurationFile.parse(root.readAll(Layout.CONFIGURATION_FILE, ConfigurationFile.MAX_BYTES));
            return file.isSignedBy(keys) ? Optional.of(file.verify(keys)) : Optional.empty();
        } catch (FsException e) {
            if (e.is(Errno.NOT_FOUND)) {
                return Optional.empty();
            }
            throw CofferException.couldNot("read " + vault, e);
        }
    }
}

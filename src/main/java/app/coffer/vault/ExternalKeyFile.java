package app.coffer.vault;

import static java.util.Objects.requireNonNull;

import app.coffer.failure.CofferException;
import app.coffer.failure.FsException;
import app.coffer.failure.Reason;
import app.coffer.format.KeyFile;
import app.coffer.format.Layout;
import app.coffer.platform.RealPaths;
import app.coffer.storage.StoredFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.function.UnaryOperator;

/** A {@code masterkey.cryptomator} that is kept outside the vault folder. */
final class ExternalKeyFile {
    private ExternalKeyFile() {}

    static StoredKey read(Path file) throws CofferException {
        try (var in = Files.newInputStream(file)) {
            return new StoredKey(
                    StoredKey.Role.FIRST, file.toString(), KeyFile.parse(in.readNBytes(KeyFile.MAX_BYTES)), null);
        } catch (IOException e) {
            throw new CofferException(
                    Reason.NOT_A_VAULT,
                    "Could not read the key file " + file + ": "
                            + FsException.of(e).getMessage() + ". Check the path given to --masterkey.");
        }
    }

    static void replace(Path path, KeyFile file, UnaryOperator<StoredFolder> storage, SecureRandom random)
            throws CofferException {
        if (!file.suitsCryptomator()) {
            throw refusal();
        }
        var real = RealPaths.of(path);
        try (var parent = storage.apply(StoredFolder.open(requireNonNull(real.getParent())))) {
            var name = String.valueOf(real.getFileName());
            var staged = VaultFiles.stage(parent, file.cryptomatorForm(), KeyFolder.MODE, random);
            // That folder may hold other vaults' keys, so only this file's own backup goes.
            var backup = Layout.backupName(name, parent.readAll(name, KeyFile.MAX_BYTES));
            if (parent.stat(backup) != null) {
                parent.removeFile(backup);
            }
            VaultFiles.commit(parent, staged, name);
        } catch (FsException e) {
            throw CofferException.couldNot("change " + path, e);
        }
    }

    /** For a change that takes another file than Cryptomator's. */
    static CofferException refusal() {
        return new CofferException(
                Reason.USAGE,
                "That would keep keys in the vault folder, which --masterkey is there to avoid. Move the file back in first.");
    }
}

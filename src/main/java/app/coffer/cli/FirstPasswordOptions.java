package app.coffer.cli;

import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.format.KeyFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The first password of a new vault, or of a plain folder's view. */
final class FirstPasswordOptions {
    @Option(
            names = "--kdf-cost",
            paramLabel = "N",
            description = "For a new vault, the key derivation's cost as a power of two: 10 to 20 (default: 16).")
    int kdfCost = KeyFile.DEFAULT_COST;

    @Option(
            names = "--new-password-file",
            paramLabel = "FILE",
            description = "Read a new vault's password from FILE, before any other source.")
    @Nullable
    String file;

    /** A new vault has no other password that the usual sources could mean, so they count too. */
    Password read(Context context, PasswordOptions usual) throws CofferException {
        var given = file != null ? PasswordOptions.fresh(file) : usual.given(context.environment());
        return given != null ? given : PasswordOptions.typedTwice();
    }
}

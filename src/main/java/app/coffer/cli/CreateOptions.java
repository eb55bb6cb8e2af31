package app.coffer.cli;

import app.coffer.crypto.CipherCombo;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.format.Configuration;
import app.coffer.format.Kdf;
import app.coffer.vault.SecondFactors;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a vault is made. */
final class CreateOptions {
    @Option(
            names = "--cipher",
            paramLabel = "CIPHER",
            converter = CipherWords.class,
            completionCandidates = CipherWords.class,
            description =
                    "For a new vault: ${COMPLETION-CANDIDATES}. Only Coffer opens any but the first, the default.")
    CipherCombo cipher = Configuration.DEFAULT.cipherCombo();

    @Option(
            names = "--kdf",
            paramLabel = "KDF",
            converter = KdfWords.class,
            completionCandidates = KdfWords.class,
            description =
                    "A new vault's key derivation: ${COMPLETION-CANDIDATES}. Only Coffer opens any but the first, the default.")
    Kdf.Function function = Kdf.Function.DEFAULT;

    @Mixin
    FirstPasswordOptions first = new FirstPasswordOptions();

    @Option(names = "--new-key-file", paramLabel = "FILE", description = NewKeyOptions.KEY_FILE_HELP)
    @Nullable
    Path newKeyFile;

    Kdf kdf() throws CofferException {
        return function.at(first.kdfCost);
    }

    Configuration configuration() {
        return Configuration.of(cipher);
    }

    /** Asks only once nothing else stands in the way. */
    Password password(Context context, PasswordOptions passwords, Path folder, @Nullable String name)
            throws CofferException {
        kdf();
        context.vaults().checkNew(folder, name);
        var password = first.read(context, passwords);
        if (newKeyFile != null) {
            return NewKeyOptions.withNewKeyFile(context, folder, password, newKeyFile);
        }
        return SecondFactors.join(password, passwords.secondFactor());
    }

    /** What to say once the vault is made. */
    static void advise(Context context, Path folder, Password password) throws CofferException {
        NewKeyOptions.explain(context, folder, password.hasSecondFactor());
        context.terminal()
                .say(
                        "If the password is forgotten, only the recovery key opens it: 'coffer recovery-key' prints that.");
    }
}

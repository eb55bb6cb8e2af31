package app.coffer.cli;

import app.coffer.app.VaultEntry;
import app.coffer.failure.CofferException;
import picocli.CommandLine.Parameters;

/** The vault that a command works on. */
final class VaultParameter {
    static final String HELP = "The vault's folder, its vault.cryptomator, or its name in the list.";

    @Parameters(index = "0", paramLabel = "VAULT", description = HELP)
    String given = "";

    VaultEntry find(Context context) throws CofferException {
        return context.vaults().find(given);
    }
}

package app.coffer.cli;

import app.coffer.failure.CofferException;
import app.coffer.json.JsonObject;
import app.coffer.vault.LockedVault;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "recovery-key",
        description = "Print the key that opens the vault when its password is forgotten.",
        footer = "%nExample: coffer recovery-key Taxes | lp")
final class RecoveryKeyCommand implements Subcommand {
    static final String ADVICE =
            "Whoever has this key can open the vault, whatever its password becomes. Keep it on paper, away from the vault.";

    @Mixin
    VaultParameter vault = new VaultParameter();

    @Mixin
    KeyOptions keys = new KeyOptions();

    @Override
    public int run(Context context) throws CofferException {
        var entry = vault.find(context);
        LockedVault.read(entry.path(), keys.masterkey());
        try (var password = keys.password(context, entry)) {
            var key = context.keys().ring(entry.path(), keys.masterkey()).recoveryKey(password);
            if (context.json()) {
                context.terminal()
                        .json(new JsonObject().put("vault", entry.path()).put("recoveryKey", key));
            } else {
                context.terminal().result(key);
            }
        }
        context.terminal().flush();
        context.terminal().say(ADVICE);
        return 0;
    }
}

package app.coffer.cli;

import app.coffer.failure.CofferException;
import app.coffer.vault.ReverseFolder;
import app.coffer.vault.StoredKey;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "recover",
        description = "Set a new password with the recovery key, even if the key and configuration files are gone.",
        footer = "%nExample: coffer recover Taxes --recovery-key-file key.txt")
final class RecoverCommand implements Subcommand {
    @Mixin
    VaultParameter vault = new VaultParameter();

    @Mixin
    RecoveryKeyOptions recovery = new RecoveryKeyOptions();

    @Mixin
    NewKeyOptions next = new NewKeyOptions();

    @Override
    public int run(Context context) throws CofferException {
        next.check();
        var entry = vault.find(context);
        try (var keys = recovery.read(context, entry.path());
                var fresh = next.read(context, entry.path(), null, null)) {
            var remarks = context.keys().recover(entry.path(), keys, fresh);
            VaultReport.of(entry, context.drives())
                    .print(context, "The new password opens " + entry.name() + ". The recovery key stays the same.");
            remarks.forEach(context.terminal()::say);
            NewKeyOptions.explain(context, entry.path(), fresh.keyFile() != null);
        }
        if (context.keys().ring(entry.path(), null).list().stream()
                        .filter(StoredKey::isLive)
                        .count()
                > 1) {
            context.terminal().say("Its further passwords still work too; 'coffer key list' shows them.");
        }
        if (!ReverseFolder.isKeys(entry.path()) && !context.isListed(entry)) {
            context.terminal()
                    .say("It is not in the list of vaults here; 'coffer add " + entry.path() + "' puts it there.");
        }
        return 0;
    }
}

package app.coffer.cli;

import app.coffer.app.Vaults;
import app.coffer.crypto.CipherCombo;
import app.coffer.failure.CofferException;
import app.coffer.tasks.JobEvent;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rekey",
        description = "Copy a vault into a new one with fresh master keys, and verify it. Run it again to resume.",
        footer = "%nExample: coffer rekey Taxes ~/Dropbox/Taxes-new")
final class RekeyCommand implements Subcommand {

    @Mixin
    VaultParameter vault = new VaultParameter();

    @Parameters(index = "1", paramLabel = "NEW_VAULT", description = "A new or empty folder.")
    String newVault = "";

    @Option(
            names = "--cipher",
            paramLabel = "CIPHER",
            converter = CipherWords.class,
            completionCandidates = CipherWords.class,
            description =
                    "The new vault's cipher: ${COMPLETION-CANDIDATES} (default: as it is). Only Coffer opens any but the first.")
    @Nullable
    CipherCombo cipher;

    @Mixin
    KeyOptions keys = new KeyOptions();

    @Mixin
    NewKeyOptions next = new NewKeyOptions();

    private long files;

    @Override
    public int run(Context context) throws CofferException {
        next.check();
        var entry = vault.find(context);
        var target = Vaults.folderAt(newVault);
        var terminal = context.terminal();
        if (context.keys().checkRekey(entry.path(), target)) {
            terminal.say("Going on with the copy in " + target + ".");
        }
        var bar = new ProgressBar(terminal, true);
        try (var old = keys.checkedPassword(context, entry);
                var fresh = next.read(context, target, old, keys.neededSecondFactor(entry, old));
                var interruption = new Interruption(terminal, "The same command goes on from here.")) {
            context.keys().rekey(entry.path(), keys.masterkey(), old, target, fresh, cipher, bar.isShown(), event -> {
                interruption.check();
                terminal.tell(event);
                if (event instanceof JobEvent.Progress progress) {
                    files = progress.files();
                    bar.show(progress);
                }
            });
            new VaultReport(context.vaults().add(target, null), null)
                    .print(
                            context,
                            "Copied and verified " + Amounts.files(files) + " in " + target
                                    + ", under new master keys.");
            NewKeyOptions.explain(context, target, fresh.keyFile() != null);
        }
        terminal.say(
                "The old passwords and recovery key do not open it: get a new key with 'coffer recovery-key'. The old vault is unchanged; delete it when you are satisfied.");
        return 0;
    }
}

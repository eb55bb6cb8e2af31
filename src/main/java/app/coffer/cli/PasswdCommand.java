package app.coffer.cli;

import app.coffer.failure.CofferException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "passwd",
        description = "Change a password, its cost or its key file. No file's contents are touched.",
        footer = "%nExample: coffer passwd Taxes")
final class PasswdCommand implements Subcommand {
    @Mixin
    VaultParameter vault = new VaultParameter();

    @Mixin
    KeyOptions keys = new KeyOptions();

    @Mixin
    NewKeyOptions next = new NewKeyOptions();

    @Override
    public int run(Context context) throws CofferException {
        next.check();
        var entry = vault.find(context);
        var terminal = context.terminal();
        try (var old = keys.checkedPassword(context, entry);
                var fresh = next.read(context, entry.path(), old, keys.neededSecondFactor(entry, old))) {
            var remarks = context.keys().change(entry.path(), keys.masterkey(), old, fresh);
            VaultReport.of(entry, context.drives()).print(context, "Changed the password of " + entry.name() + ".");
            remarks.forEach(terminal::say);
            NewKeyOptions.explain(context, entry.path(), fresh.keyFile() != null);
        }
        terminal.say(NewKeyOptions.HISTORY);
        terminal.say(NewKeyOptions.ONLY_REKEY);
        return 0;
    }
}

package app.coffer.cli;

import app.coffer.failure.CofferException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "remove",
        description = "Take a vault off the list. No file is deleted.",
        footer = "%nExample: coffer remove Family")
final class RemoveCommand implements Subcommand {
    @Mixin
    VaultParameter vault = new VaultParameter();

    @Override
    public int run(Context context) throws CofferException {
        var report = VaultReport.of(vault.find(context), context.drives());
        var entry = report.entry();
        context.keys().unlist(entry.path()).forEach(context.terminal()::say);
        report.print(
                context,
                entry.name() + " is off the list. Nothing in " + entry.path() + " was deleted"
                        + (report.status() == null ? "." : ", and it is still unlocked."));
        return 0;
    }
}

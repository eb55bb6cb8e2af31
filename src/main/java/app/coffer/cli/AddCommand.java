package app.coffer.cli;

import app.coffer.failure.CofferException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "add",
        description = "Add an existing vault to the list, or rename one.",
        footer = "%nExample: coffer add ~/Dropbox/Photos --name Family")
final class AddCommand implements Subcommand {
    @Mixin
    VaultParameter vault = new VaultParameter();

    @Option(names = "--name", paramLabel = "NAME", description = "Its name in the list (default: the folder's).")
    @Nullable
    String name;

    @Override
    public int run(Context context) throws CofferException {
        var entry = context.vaults().add(vault.find(context).path(), name);
        VaultReport.of(entry, context.drives())
                .print(context, entry.path() + " is in the list as " + entry.name() + ".");
        return 0;
    }
}

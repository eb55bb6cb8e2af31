package app.coffer.ui.shell;

import static app.coffer.ui.kit.Controls.button;
import static app.coffer.ui.kit.Controls.row;
import static app.coffer.ui.kit.Controls.scrolling;
import static app.coffer.ui.kit.Controls.shownIf;
import static app.coffer.ui.kit.Controls.styled;
import static app.coffer.ui.kit.Controls.text;
import static app.coffer.ui.kit.Controls.wide;

import app.coffer.ui.backup.BackupView;
import app.coffer.ui.ciphers.BenchmarkView;
import app.coffer.ui.create.CreateView;
import app.coffer.ui.preferences.PreferencesView;
import app.coffer.ui.shell.WindowModel.Page;
import app.coffer.ui.vault.VaultModel;
import app.coffer.ui.vault.VaultView;
import app.coffer.ui.welcome.WelcomeView;
import atlantafx.base.theme.Styles;
import java.io.File;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.image.Image;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.TransferMode;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.VBox;

/** The list on the left, one screen on the right, and the keys and drops that work everywhere. */
public final class WindowView extends BorderPane {
    private final WindowModel model;
    private final Image icon;
    private final BorderPane detail = new BorderPane();
    private final Sidebar sidebar;
    private final Map<VaultModel, VaultView> vaultViews = new HashMap<>();
    private final Map<Page, Node> pages = new EnumMap<>(Page.class);

    public WindowView(WindowModel model, Image icon) {
        this.model = model;
        this.icon = icon;
        sidebar = new Sidebar(model, this::focusDetail);
        setLeft(shownIf(Bindings.isNotEmpty(model.vaults()), sidebar));
        setCenter(detail);
        detail.setMinSize(0, 0);
        var warning = row(
                wide(text(model.warning())),
                button("dismiss", () -> model.warning().set(""), Styles.SMALL));
        setTop(new VBox(
                shownIf(model.warning().isNotEmpty(), styled(warning, "banner")),
                wide(text(model.trouble(), "banner"))));
        model.page().subscribe((_, _) -> showPage());
        model.selected().subscribe((_, _) -> {
            if (model.page().get() == Page.VAULT) {
                showPage();
            }
        });
        model.vaults().subscribe(() -> vaultViews.keySet().retainAll(model.vaults()));
        showPage();
        addEventHandler(KeyEvent.KEY_PRESSED, this::onKey);
        setOnDragOver(event -> {
            if (event.getDragboard().hasFiles()) {
                event.acceptTransferModes(TransferMode.COPY);
            }
        });
        setOnDragDropped(event -> {
            model.drop(
                    event.getDragboard().getFiles().stream().map(File::toPath).toList());
            event.setDropCompleted(true);
        });
    }

    private void showPage() {
        var vault = model.selected().get();
        detail.setCenter(
                switch (model.page().get()) {
                    case LOADING -> null;
                    case WELCOME ->
                        pages.computeIfAbsent(
                                Page.WELCOME,
                                _ -> new WelcomeView(
                                        model.welcome(),
                                        icon,
                                        model.adding(),
                                        () -> model.go(Page.CREATE),
                                        model::chooseExisting,
                                        () -> model.go(Page.BACKUP),
                                        folder -> model.add(List.of(folder))));
                    case CREATE -> new CreateView(model.newCreation(), model::back);
                    case PREFERENCES ->
                        pages.computeIfAbsent(
                                Page.PREFERENCES,
                                _ -> scrolling(new PreferencesView(
                                        model.preferences(), () -> model.go(Page.BENCHMARK), model::back)));
                    case BENCHMARK -> new BenchmarkView(model.newBenchmark(), () -> model.go(Page.PREFERENCES));
                    case BACKUP -> pages.computeIfAbsent(Page.BACKUP, _ -> new BackupView(model.backup(), model::back));
                    case QUIT -> new QuitView(model);
                    case VAULT ->
                        vault == null
                                ? null
                                : vaultViews.computeIfAbsent(
                                        vault,
                                        _ -> new VaultView(
                                                vault, model.welcome().syncFolders()));
                });
    }

    private void focusDetail() {
        // Controls that are not showing refuse the focus.
        detail.lookupAll(".first").forEach(Node::requestFocus);
    }

    private void enter(VaultModel.Tab tab) {
        if (detail.getCenter() instanceof VaultView view) {
            view.enter(tab);
        }
    }

    private void onKey(KeyEvent event) {
        var vault = model.page().get() == Page.VAULT ? model.selected().get() : null;
        if (event.getCode() == KeyCode.ESCAPE) {
            model.back();
        } else if (event.getCode() == KeyCode.F6) {
            sidebar.focusList();
        } else if (event.isShortcutDown() && !event.isAltDown()) {
            switch (event.getCode()) {
                case N -> model.go(Page.CREATE);
                case B -> model.go(Page.BACKUP);
                case O -> model.chooseExisting();
                case COMMA -> model.go(Page.PREFERENCES);
                case Q -> model.quit();
                case DIGIT1 -> enter(VaultModel.Tab.OVERVIEW);
                case DIGIT2 -> enter(VaultModel.Tab.ACTIVITY);
                case DIGIT3 -> enter(VaultModel.Tab.HEALTH);
                case DIGIT4 -> enter(VaultModel.Tab.TRASH);
                case DIGIT5 -> enter(VaultModel.Tab.KEYS);
                case DIGIT6 -> enter(VaultModel.Tab.SETTINGS);
                case L -> {
                    if (event.isShiftDown()) {
                        model.lockAll(() -> {});
                    } else if (vault != null && vault.condition().hasDaemon()) {
                        vault.lock(false);
                    }
                }
                default -> {}
            }
        }
    }
}

package app.coffer.ui.activity;

import static app.coffer.ui.activity.ActivityModel.MOST_SHOWN;
import static app.coffer.ui.kit.Controls.button;
import static app.coffer.ui.kit.Controls.row;
import static app.coffer.ui.kit.Controls.safeFocus;
import static app.coffer.ui.kit.Controls.shownIf;
import static app.coffer.ui.kit.Controls.styled;
import static app.coffer.ui.kit.Controls.text;
import static java.util.Objects.requireNonNull;

import app.coffer.fs.Notice;
import app.coffer.fs.TreePath;
import app.coffer.storage.Kind;
import app.coffer.tasks.JobEvent;
import app.coffer.ui.kit.FailureView;
import app.coffer.ui.kit.Words;
import atlantafx.base.theme.Styles;
import java.util.List;
import javafx.application.Platform;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.VBox;

/** One card for each notice. */
public final class ActivityView extends VBox {
    private final ActivityModel model;
    private final ObservableValue<List<Notice>> notices;
    private final VBox cards = new VBox(10);

    public ActivityView(ActivityModel model) {
        this.model = model;
        notices = model.notices();
        getChildren().addAll(new FailureView(model.attempt()), cards);
        notices.subscribe(this::show);
        model.versions().subscribe((_, _) -> show(notices.getValue()));
        sceneProperty().subscribe((_, scene) -> {
            if (scene != null) {
                model.compare();
            }
        });
    }

    private void show(List<Notice> all) {
        cards.getChildren()
                .setAll(all.stream().limit(MOST_SHOWN).map(this::card).toList());
        if (all.isEmpty()) {
            cards.getChildren()
                    .addAll(
                            text(Words.of("activity.none"), Styles.TITLE_4),
                            text(Words.of("activity.about"), Styles.TEXT_MUTED));
        } else if (all.size() > MOST_SHOWN) {
            cards.getChildren().add(text(Words.of("activity.more", all.size() - MOST_SHOWN), Styles.TEXT_MUTED));
        }
    }

    private Node card(Notice notice) {
        var other = notice.other() == null ? "" : name(notice);
        var actions = new FlowPane(8, 8);
        if (model.hasDrive()) {
            actions.getChildren().add(safeFocus(button("activity.show", () -> model.show(notice), Styles.SMALL)));
        }
        if (model.canSettle(notice)) {
            actions.getChildren().add(button("activity.both", () -> model.keepBoth(notice), Styles.SMALL));
        }
        if (model.canReplace(notice)) {
            actions.getChildren()
                    .add(button("activity.this", () -> model.toConfirm().set(notice), Styles.SMALL));
        }
        actions.getChildren()
                .add(button("activity.encrypted", () -> model.showEncrypted(notice), Styles.SMALL, Styles.FLAT));
        var confirming = model.toConfirm().isEqualTo(notice);
        var cancel = button("cancel", () -> model.toConfirm().set(null), Styles.SMALL);
        var question = styled(
                new VBox(
                        text(Words.of("activity.sure", other)),
                        row(button("activity.replace", model::confirmKeepCopy, Styles.SMALL, Styles.DANGER), cancel)),
                "note",
                "warning");
        // The focus scrolls the question into view, once it has its place.
        question.visibleProperty().subscribe((_, visible) -> {
            if (visible && getScene() != null) {
                var root = getScene().getRoot();
                Platform.runLater(() -> {
                    root.layout();
                    cancel.requestFocus();
                });
            }
        });
        return styled(
                new VBox(
                        8,
                        text(shown(notice.path()), "field-label"),
                        text(Words.of("notice." + notice.type(), other), Styles.TEXT_MUTED),
                        versions(notice),
                        actions,
                        shownIf(confirming, question)),
                "panel");
    }

    private Node versions(Notice notice) {
        var lines = new VBox(2);
        var both = model.versions().getValue().get(notice);
        lines.setManaged(both != null);
        if (both != null) {
            lines.getChildren().add(version("activity.copy", both.copy()));
            if (both.original() != null) {
                lines.getChildren().add(version("activity.original", both.original()));
            }
        }
        return lines;
    }

    private static Node version(String key, JobEvent.Listed entry) {
        var what = entry.kind() == Kind.FOLDER ? Words.of("activity.folder") : Words.size(entry.size());
        return row(
                text(Words.of(key), "fact", "hint", Styles.TEXT_MUTED),
                text(Words.of("activity.version", what, Words.moment(entry.modified())), "hint"));
    }

    /** An original lies beside its copy, so its name is enough. */
    private static String name(Notice notice) {
        var other = requireNonNull(notice.other());
        return notice.type() == Notice.Type.CONFLICT ? other.name().text() : shown(other);
    }

    private static String shown(TreePath path) {
        return path.isRoot() ? Words.of("activity.root") : path.toString().substring(1);
    }
}

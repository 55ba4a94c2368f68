package dev.weir.admin;

import dev.weir.access.Keyring;
import dev.weir.access.Keys;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.store.Names;
import dev.weir.tool.Audience;
import dev.weir.tool.Call;
import dev.weir.tool.Doc;
import dev.weir.tool.Effect;
import dev.weir.tool.Range;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/// The tools with which a person manages keys. Agents are not given them.
public record KeyTools(Keyring keyring) {
  record ListRequest() {}

  record CreateRequest(
      @Doc("What it is for.") String title,
      @Doc("For how many days it works; by default until it is removed.")
          @Range(min = 1, max = 36_500)
          Optional<Long> days) {}

  record RemoveRequest(@Doc("A key's id, from list_keys.") String key) {}

  record UserRequest(
      @Doc(Names.RULE) String name,
      @Doc("A team's id.") String team,
      @Doc("The role in it.") Role role) {}

  record Listing(List<Keys.Key> keys) {}

  record Issued(String key) {}

  record Removed(boolean removed) {}

  public List<Tool> tools() {
    return List.of(
        declare("list_keys", "Lists the keys that you may manage.", Effect.READS)
            .handling(ListRequest.class, (call, _) -> new Listing(keyring.visibleTo(call.caller())))
            .listedTo(Audience.EVERYONE),
        declare("create_key", "Makes you a key, which is shown once.", Effect.CREATES)
            .handling(CreateRequest.class, this::create)
            .listedTo(Audience.EVERYONE),
        declare("remove_key", "Ends a key at once, with its sessions.", Effect.DELETES)
            .handling(RemoveRequest.class, this::remove)
            .listedTo(Audience.EVERYONE),
        declare("add_user", "Adds a user with a key, which is shown once.", Effect.CREATES)
            .handling(UserRequest.class, this::addUser));
  }

  private static Tool.Declaration declare(String name, String description, Effect effect) {
    return Tool.named(name, Toolset.ADMIN).describedAs(description).thatOnly(effect);
  }

  private Issued create(Call call, CreateRequest request) {
    return new Issued(
        keyring.create(
            call.caller(), request.title(), request.days().map(TimeUnit.DAYS::toMinutes)));
  }

  private Removed remove(Call call, RemoveRequest request) {
    keyring.remove(call.caller(), request.key());
    return new Removed(true);
  }

  private Issued addUser(Call call, UserRequest request) {
    return new Issued(
        keyring.welcome(
            call.caller(), request.name(), new Teams.Seat(request.team(), request.role())));
  }
}

//! Mechanics on clients.

use std::time::Duration;

use attr_core::{
    net::{Client, ClientId, Server, Settings},
    prelude::*,
};

use crate::harness::*;

/// A server, the client that owns `hero`, and one that owns nobody.
struct Session {
    world: World<Stat>,
    server: Server<Stat>,
    clients: [Client<Stat>; 2],
    hero: ActorId,
    /// Every byte that each client was sent.
    heard: [Vec<u8>; 2],
}

impl Session {
    fn new(toml: &str) -> Self {
        let (mut world, [hero]) = fight(toml, [0]);
        let mut server = Server::new(&mut world, Settings::default());
        let clients = [0, 1].map(|_| Client::new(world.rules().clone(), Settings::default()));
        (0..2).for_each(|id| server.connect(ClientId(id)));
        server.set_owner(hero, ClientId(0));
        Self { world, server, clients, hero, heard: Default::default() }
    }

    fn exchange(&mut self) {
        let (Self { world, server, clients, heard, .. }, frame) = (self, Duration::from_millis(20));
        for _ in 0..10 {
            for (id, client) in (0..).zip(&mut *clients) {
                client.advance(frame);
                client.send(|message| server.receive(world, ClientId(id), message).unwrap());
            }
            server.advance(world, frame);
            server.send(world, |id, message| {
                heard[id.0 as usize].extend(message);
                clients[id.0 as usize].receive(message).unwrap();
            });
        }
    }
}

#[test]
fn an_owner_predicts_variables_gates_and_live_modifiers_and_all_hear_of_a_change_once() {
    let mut session = Session::new(
        r#"
        variables.Souls = 0
        abilities.card = {}
        [effects.relic]
        duration = "forever"
        reactions = { on = "cast", every = 2, then.change = { attribute = "Souls", amount = 3, to = "holder" } }
        modifiers = { attribute = "Attack", amount = "2 * holder.Souls", live = true }
        "#,
    );
    let hero = session.hero;
    give(&mut session.world, hero, "relic");
    let card = session.world.grant(hero, "card").unwrap();
    for attack in [100.0, 106.0] {
        session.exchange();
        session.clients[0].cast(card, ()).unwrap();
        assert_eq!(value(session.clients[0].world(), hero, Stat::Attack), attack);
    }
    session.exchange();
    for client in &mut session.clients {
        assert_eq!(
            (variable(client.world(), hero, "Souls"), value(client.world(), hero, Stat::Attack)),
            (3.0, 106.0)
        );
        let told =
            client.drain_events().filter(|event| matches!(event.kind, EventKind::VariableChanged { .. }));
        assert_eq!(told.count(), 1);
    }
}

#[test]
fn a_hidden_variable_leaves_no_trace_in_what_is_sent() {
    let play = |secret: f64, private: f64| {
        let mut session = Session::new(
            r#"
            variables = { Secret.replicate = "never", Private.replicate = "owner" }
            abilities.rite = { duration = 9, costs = { pool = "Secret", amount = "source.Secret / 2" }, effects = "e" }
            [effects.e]
            duration = "forever"
            variables = { copy = "source.Secret + paid.Secret", other = 0 }
            on_apply.set = { variable = "other", amount = "effect.copy + holder.Private" }
            modifiers = { attribute = "Attack", amount = "0 * (holder.Secret + effect.other)", live = true }
            "#,
        );
        let hero = session.hero;
        session.world.set_variable(hero, "Secret", secret).unwrap();
        session.world.set_variable(hero, "Private", private).unwrap();
        cast(&mut session.world, hero, "rite", ());
        session.exchange();
        let seen = |client: &Client<Stat>| {
            ["Secret", "Private"].map(|name| variable(client.world(), hero, name).is_nan())
        };
        assert_eq!(session.clients.each_ref().map(seen), [[true, false], [true, true]]);
        session.heard
    };
    let [base, other_secret, other_private] = [play(8.0, 1.0), play(6.0, 1.0), play(8.0, 2.0)];
    assert!(base == other_secret);
    assert!(base[0] != other_private[0] && base[1] == other_private[1]);
}

#[test]
fn clients_hear_of_parts_dealers_and_misses_but_of_no_hidden_amount() {
    let play = |share: &str, secret: f64| {
        let mut session = Session::new(&format!(
            r#"variables.Secret.replicate = "never"
            effects.blast.on_apply = [
                {{ damage.parts = {{ "Damage.Fire" = "{share}", "Damage.Magic" = "10 - {share}" }} }},
                {{ damage = {{ amount = "{share}", tags = "Attack" }} }},
            ]
            [combat]
            vital = "Health"
            avoid.when.hit = "Attack""#
        ));
        session.world.set_variable(session.hero, "Secret", secret).unwrap();
        session.exchange();
        session.world.apply(session.hero, "blast", ()).unwrap();
        session.exchange();
        let is_hit = |kind: &EventKind<Stat>| matches!(kind, EventKind::Hit(_) | EventKind::HitAvoided(_));
        let own = session.world.drain_events().map(|event| event.kind).filter(is_hit).collect::<Vec<_>>();
        let told =
            session.clients[1].drain_events().map(|event| event.kind).filter(is_hit).collect::<Vec<_>>();
        (own, told, session.heard)
    };
    let (own, told, _) = play("3", 0.0);
    assert!(matches!(&told[..], [EventKind::Hit(hit), EventKind::HitAvoided(_)] if hit.parts().len() == 2));
    assert_eq!(told, own);
    assert_eq!(play("target.Secret", 2.0).2, play("target.Secret", 6.0).2);
}

#[test]
fn an_owner_predicts_global_cooldowns_recasts_and_rates() {
    let mut session = Session::new(
        r#"
        effects.rush = { duration = 60, boosts.cooldown_rate = 2 }
        [abilities]
        first = { cooldown = 10, recast = { ability = "second", within = 3 } }
        second = { global_cooldown = 1, on_activate.apply = "rush" }
        spell = { global_cooldown = 1 }
        "#,
    );
    let [first, spell] = ["first", "spell"].map(|name| session.world.grant(session.hero, name).unwrap());
    session.exchange();
    for _ in 0..2 {
        session.clients[0].press(first, ()).unwrap();
    }
    let ready = |world: &World<Stat>| [first, spell].map(|id| world.ability(id).unwrap().ready());
    let waits = [5, 1].map(|seconds| Err(Refusal::OnCooldown(Duration::from_secs(seconds).into())));
    assert_eq!(ready(session.clients[0].world()), waits);

    session.exchange();
    let ends = |world: &World<Stat>| match world.ability(first).unwrap().charges().next_in {
        Some(Wait::Time(left)) => world.time() + left,
        other => panic!("{other:?}"),
    };
    for client in &session.clients {
        assert_eq!(ends(client.world()), ends(&session.world));
    }
}

#[test]
fn clients_see_what_is_worn_and_follow_a_patch_to_items() {
    let toml = |times| {
        format!(
            "[items.sword]\nrolls.attack = {{ min = 10, max = 20 }}\n\
             modifiers = {{ attribute = 'Attack', amount = '{times} * given.attack' }}"
        )
    };
    let mut session = Session::new(&toml(1));
    let (hero, sword) = (session.hero, session.world.roll_item(Source::new(1), "sword", 1).unwrap());
    session.world.equip(hero, &sword).unwrap();
    session.exchange();
    session.world.reload(content(&toml(2))).unwrap();
    session.exchange();
    for world in session.clients.each_ref().map(Client::world) {
        assert_eq!(world.actor(hero).unwrap().items().next().as_ref(), Some(&sword));
        assert_eq!(value(world, hero, Stat::Attack), 100.0 + 2.0 * sword.rolls["attack"]);
    }
}

#[test]
fn an_owner_predicts_a_certain_pick_and_leaves_rolls_to_the_server() {
    let mut session = Session::new(
        r#"
        variables = { Sure = 0, Picked = 0, Rolled = 0 }
        [abilities.draw]
        on_activate = [
            { with = { given.n = "2 * level", then.pick = [{ weight = 0 }, { then.change = { attribute = "Sure", amount = "given.n" } }] } },
            { pick = [{ then.change = { attribute = "Picked", amount = 1 } }, { then.change = { attribute = "Picked", amount = 1 } }] },
            { with = { given.n = "random(1, 2)", then.change = { attribute = "Rolled", amount = "floor(given.n)" } } },
        ]
        "#,
    );
    let hero = session.hero;
    let draw = session.world.grant(hero, "draw").unwrap();
    session.exchange();
    session.clients[0].cast(draw, ()).unwrap();
    let seen =
        |it: &Session| ["Sure", "Picked", "Rolled"].map(|name| variable(it.clients[0].world(), hero, name));
    assert_eq!(seen(&session), [2.0, 0.0, 0.0]);
    session.exchange();
    assert_eq!(seen(&session), [2.0, 1.0, 1.0]);
}

#[test]
fn a_hidden_value_does_not_leak_through_a_shared_number_or_an_extra_tick() {
    let play = |action: &str, secret: f64| {
        let mut session = Session::new(&format!(
            "variables.Secret.replicate = 'never'
            effects.burn = {{ duration = 9, period = 9, on_tick.damage = 1 }}
            effects.go.on_apply = {action}
            [combat]
            vital = 'Health'
            finally = 1"
        ));
        session.world.set_variable(session.hero, "Secret", secret).unwrap();
        give(&mut session.world, session.hero, "burn");
        session.exchange();
        session.world.apply(session.hero, "go", ()).unwrap();
        session.exchange();
        assert_eq!(wounds(session.clients[1].world(), session.hero), 1.0);
        session.heard
    };
    for action in [
        "{ with = { given.n = 'target.Secret', then = [{ damage = 'given.n' }, { apply = 'burn' }] } }",
        "{ tick.share = 'target.Secret' }",
    ] {
        assert!(play(action, 2.0) == play(action, 6.0), "{action}");
    }
}

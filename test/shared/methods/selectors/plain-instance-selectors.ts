/** Each selector as its definition reads, with nothing cached but the distances. Sets are ascending arrays. */
export function plainSelectors({ rows, columns, x, y, classCount }) {
  const T = Array.from({ length: rows }, (_, row) => row);
  const valuesOf = (row) => [...x.subarray(row * columns, (row + 1) * columns)];
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const distance = (a, b) => sum(a.map((value, column) => (value - b[column]) * (value - b[column])));
  const values = T.map(valuesOf);
  const D = values.map((a) => values.map((b) => distance(a, b)));
  const classes = [...new Set(y)].sort((a, b) => a - b);

  const by = (list, key) =>
    list
      .map((item) => [item, key(item)])
      .sort((a, b) => a[1] - b[1] || 0)
      .map(([item]) => item);
  const ascending = (list) => by(list, (row) => row);
  const without = (S, row) => S.filter((other) => other !== row);
  const ofClass = (S, label) => S.filter((row) => y[row] === label);
  const byDistance = T.map((i) => by(without(T, i), (j) => D[i][j]));
  const masks = new WeakMap();
  const neighbours = (i, S, k) => {
    if (!masks.has(S)) masks.set(S, new Set(S));
    const found = [];
    for (const j of byDistance[i]) if (masks.get(S).has(j) && found.push(j) === k) break;
    return found;
  };
  const isRight = (i, S, k, handicap = 0) => {
    const voters = neighbours(i, S, k);
    const votes = Array.from({ length: classCount }, (_, c) => ofClass(voters, c).length - (c === y[i] ? handicap : 0));
    return voters.length > 0 && votes.indexOf(Math.max(...votes)) === y[i];
  };
  const err = (S) => T.filter((i) => !isRight(i, S, 1)).length;
  const enemy = (i, S) =>
    by(
      S.filter((j) => y[j] !== y[i]),
      (j) => D[i][j],
    )[0];
  const e = (i, S) => D[i][enemy(i, S)] ?? Infinity;
  const localSets = (S) =>
    new Map(S.map((i) => [i, e(i, S)]).map(([i, radius]) => [i, without(S, i).filter((j) => D[i][j] < radius)]));
  const cover = (i, sets) => [...sets.values()].filter((set) => set.includes(i)).length;
  const untilStable = (S, step) => {
    const next = step(S);
    return next.length === S.length ? S : untilStable(next, step);
  };

  const edit = (S, k) => S.filter((i) => isRight(i, S, k));
  const smooth = () => {
    const [sets, enemies] = [localSets(T), T.map((j) => enemy(j, T))];
    return T.filter((i) => cover(i, sets) >= enemies.filter((j) => j === i).length);
  };

  const guide = (i, entered) => by(entered, (j) => D[i][j])[0];
  const isGuided = (i, entered) => y[guide(i, entered)] === y[i];
  const pass = (entered) => T.reduce((S, i) => (S.includes(i) || isGuided(i, S) ? S : S.concat(i)), entered);

  const border = (blocks) =>
    T.filter((a) =>
      T.some((b) => y[a] !== y[b] && !T.some((w) => w !== a && w !== b && blocks(D[a][w], D[b][w], D[a][b]))),
    );

  const gain = (p, S, judges, k) => {
    const rest = without(S, p);
    const associates = judges.filter((a) => neighbours(a, S, k).includes(p));
    return sum(associates.map((a) => isRight(a, rest, k) - isRight(a, S, k)));
  };
  const sweep = (start, order, judges, k) =>
    order.reduce((S, p) => (S.length > 1 && gain(p, S, judges ?? S, k) >= 0 ? without(S, p) : S), start);
  const farFirst = (S, judges, k) =>
    sweep(
      S,
      by(S, (i) => -e(i, S)),
      judges,
      k,
    );
  const drop2From = (S, k) => farFirst(S, S, k);

  const arrows = (S) => {
    const groups = classes.map((label) => ofClass(S, label));
    const all = S.flatMap((from) => groups.flatMap((group) => neighbours(from, group, 1).map((to) => ({ from, to }))));
    const senders = T.map((i) => all.filter(({ to }) => to === i).map(({ from }) => from));
    const hit = (i) => ofClass(senders[i], y[i]).length;
    return { senders, hit, miss: (i) => senders[i].length - hit(i), isReached: (i) => senders[i].length > 0 };
  };
  const hmnPass = (S, { rule, epsilon }) => {
    const { hit, miss, isReached } = arrows(S);
    const size = (i) => ofClass(S, y[i]).length;
    const w = (i) => size(i) / S.length;
    const plain = rule === 'plain';
    let marked = S.filter((i) => (plain ? miss(i) + epsilon > hit(i) : w(i) * miss(i) + epsilon > (1 - w(i)) * hit(i)));
    const short = classes.filter((label) => ofClass(S, label).length - ofClass(marked, label).length < 4);
    marked = marked.filter((i) => !(isReached(i) && short.some((label) => plain || label === y[i])));
    if (classes.length > 3) marked = marked.filter((i) => !(isReached(i) && miss(i) < Math.floor(classes.length / 2)));
    marked = marked.filter((i) => hit(i) < (plain ? size(i) / 4 : Math.floor(size(i) / 4)));
    return S.filter((i) => !marked.includes(i));
  };

  const classConditional = () => {
    const { senders, hit } = arrows(T);
    const union = (a, b) => T.filter((i) => y[i] === a || y[i] === b);
    const crossing = (a, b) => (i) => ofClass(senders[i], y[i] === a ? b : a).length;
    const smaller = (a, b) => Math.min(ofClass(T, a).length, ofClass(T, b).length);
    const separation = (a, b) => sum(union(a, b).map((i) => Math.abs(hit(i) - crossing(a, b)(i)))) / smaller(a, b);
    const treated = new Set();
    const E = err(T);
    let S = [];
    for (const a of classes) {
      const b = by(without(classes, a), (other) => separation(a, other))[0];
      if (treated.has(`${b} ${a}`)) continue;
      treated.add(`${a} ${b}`);
      const share = (count, i) => count(i) / sum(union(a, b).map(count)) || 0;
      const term = (p, q) => (p === 0 ? 0 : p * Math.log((2 * p) / (p + q)));
      const score = (i) => [[share(hit, i), share(crossing(a, b), i)]].map(([p, q]) => term(p, q) - term(q, p))[0];
      const candidates = by(
        union(a, b).filter((i) => score(i) >= 0),
        (i) => -score(i),
      );
      S = [...S, ...candidates.splice(0, Math.max(classes.length, Math.ceil(E / 2)))];
      while (candidates.length > 0 && err(S) > E && err([...S, candidates[0]]) < err(S)) S = [...S, candidates.shift()];
    }
    return T.filter((i) => S.includes(i));
  };

  return {
    enn: ({ k }) => edit(T, k),
    renn: ({ k }) => untilStable(T, (S) => edit(S, k)),
    'all-knn'({ kMin, kMax, variant }) {
      const handicap = variant === 'authors' ? 1 : 0;
      const ks = Array.from({ length: kMax + 1 }, (_, k) => k).slice(kMin + 2 * handicap);
      return T.filter((i) => ks.every((k) => isRight(i, T, k, handicap)));
    },
    tomek: () => T.filter((i) => neighbours(i, T, 1).every((j) => y[i] === y[j] || neighbours(j, T, 1)[0] !== i)),
    lssm: smooth,
    lsbo() {
      const sets = localSets(smooth());
      const order = by([...sets.keys()], (i) => sets.get(i).length);
      return ascending(
        order.reduce((kept, i) => (kept.some((j) => sets.get(i).includes(j)) ? kept : kept.concat(i)), []),
      );
    },
    ib2: () => ascending(pass([0])),
    cnn: () => ascending(untilStable([0], pass)),
    rnn() {
      const entered = untilStable([0], pass);
      const isNeeded = (p, S) => T.some((i) => isGuided(i, S) && !isGuided(i, without(S, p)));
      return ascending(entered.reduce((S, p) => (isNeeded(p, S) ? S : without(S, p)), entered));
    },
    fcnn() {
      const seeds = classes.map((label) => {
        const group = ofClass(T, label);
        const mean = values[0].map((_, column) => sum(group.map((i) => values[i][column])) / group.length);
        return by(group, (i) => distance(values[i], mean))[0];
      });
      const grow = (S) => {
        const mistakes = T.filter((i) => !S.includes(i) && !isGuided(i, S)).map((i) => [i, guide(i, S)]);
        const ofGuide = (p) => mistakes.filter(([, its]) => its === p).map(([i]) => i);
        return [...S, ...ascending(S.flatMap((p) => by(ofGuide(p), (i) => D[i][p]).slice(0, 1)))];
      };
      return ascending(untilStable(ascending(seeds), grow));
    },
    mss() {
      const radii = T.map((j) => e(j, T));
      const covers = (i, j) => D[i][j] < radii[j];
      const isUseful = (i, kept) => T.some((j) => covers(i, j) && !kept.some((other) => covers(other, j)));
      return ascending(by(T, (i) => radii[i]).reduce((kept, i) => (isUseful(i, kept) ? kept.concat(i) : kept), []));
    },
    gge: () => border((aw, bw, ab) => aw + bw < ab),
    rnge: () => border((aw, bw, ab) => aw < ab && bw < ab),
    drop1: ({ k }) => sweep(T, T, undefined, k),
    drop2: ({ k }) => drop2From(T, k),
    drop3: ({ k }) => drop2From(edit(T, k), k),
    drop4: ({ k }) =>
      drop2From(
        T.filter((i) => isRight(i, T, k) || gain(i, T, T, k) < 0),
        k,
      ),
    drop5: ({ k }) =>
      untilStable(
        sweep(
          T,
          by(T, (i) => e(i, T)),
          T,
          k,
        ),
        (S) => farFirst(S, T, k),
      ),
    icf: ({ k }) =>
      untilStable(edit(T, k), (S) => {
        const sets = localSets(S);
        return S.filter((i) => sets.get(i).length <= cover(i, sets));
      }),
    'hmn-e': (params) => hmnPass(T, params),
    'hmn-ei': (params) =>
      untilStable(hmnPass(T, params), (S) => {
        const R = hmnPass(S, params);
        return R.length === 0 || err(R) > err(params.rule === 'plain' ? T : S) ? S : R;
      }),
    ccis({ thin }) {
      const S = classConditional();
      if (!thin) return S;
      let P = arrows(S);
      return ascending(
        untilStable(
          S.filter((i) => P.miss(i) > 0),
          (F) => {
            const R = S.filter((i) => !F.includes(i));
            const inner = arrows(R);
            const wider = [...F, ...R.filter((i) => inner.miss(i) > 0 && P.isReached(i))];
            P = inner;
            return err(wider) < err(F) ? wider : F;
          },
        ),
      );
    },
  };
}

create table t(a integer primary key, b text, c real);
create index i on t(b);
with recursive n(x) as (select 1 union all select x + 1 from n where x < (select rows from size))
	insert into t select x, printf('%05d', x * 7 % 1000), x / 3.0 from n;
select b, count(*), sum(c) from t group by b order by 2 desc, 1 limit 3;
update t set c = c + 1 where a % 50 = 0;
select count(*) from t x join t y on x.b = y.b where x.b like '001%';
delete from t where a % 7 = 0;
select min(c), max(c) from t;

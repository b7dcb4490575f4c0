create table event(id integer, day text, body text, primary key(day, id)) without rowid;
with recursive n(x) as (select 1 union all select x + 1 from n where x < (select rows from size))
	insert into event select x, date('2020-01-01', '+' || (x % 400) || ' days'),
		json_object('kind', x % 5, 'tags', json_array(x, 'a')) from n;
create view kinds as select json_extract(body, '$.kind') kind, count(*) total from event group by 1;
select kind, total, rank() over (order by total desc, kind) from kinds;
create table log(note);
create trigger noted after update on event begin insert into log values (upper(new.day)); end;
update event set body = replace(body, 'a', 'b') where id % 9 = 0;
alter table log add column seen;
select count(distinct note) from log union select 0;
analyze;
vacuum;

create schema sales;
create table sales.countries (code text primary key, name text);
create table sales.orders (id int primary key, country text, total numeric(12, 2), updated_at timestamp not null);

insert into sales.countries values ('JP', 'Japan'), ('NA', 'Namibia');
insert into sales.orders values
  (1, 'JP', 1200.00, '2024-06-05 01:15:00'), (2, 'NA', 80.50, '2024-06-05 02:40:00.123456');

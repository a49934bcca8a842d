<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc>https://townfinder.example/akron/restaurants/</loc></url>
<url><loc>https://townfinder.example/akron/hotels/</loc></url>
<url><loc>https://townfinder.example/akron/beauty-salons/</loc></url>
<url><loc>https://townfinder.example/akron/car-repair/</loc></url>
<url><loc>https://townfinder.example/akron/dentists/</loc></url>
<url><loc>https://townfinder.example/akron/plumbers/</loc></url>
<url><loc>https://townfinder.example/akron/lawyers/</loc></url>
<url><loc>https://townfinder.example/akron/gyms/</loc></url>
<url><loc>https://townfinder.example/akron/bakeries/</loc></url>
<url><loc>https://townfinder.example/akron/florists/</loc></url>
</urlset>
